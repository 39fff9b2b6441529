import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import './styles/base.css';
import { App } from './app/app';
import { followPreferences } from './app/appearance';
import { fetchFirstView } from './app/route-view';
import { startUp } from './app/start-up';

const LONGEST_WAIT_MS = 300;

followPreferences();

// The first render takes a while, and the worker can be reading the cluster meanwhile.
new Promise<void>((render) => {
  void startUp(render);
  fetchFirstView();
  setTimeout(render, LONGEST_WAIT_MS);
}).then(() =>
  createRoot(document.getElementById('root') as HTMLElement).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
