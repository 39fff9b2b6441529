import { createContext, useCallback, useContext } from 'react';
import type { NavigateOptions } from 'react-router';

export interface Navigation {
  namespace: string | undefined;
  go(to: string, options?: NavigateOptions): void;
}

export const NavigationContext = createContext<Navigation>({ namespace: undefined, go() {} });

/** The `?namespace=` filter; undefined for all namespaces. */
export const useNamespace = (): string | undefined => useContext(NavigationContext).namespace;

/** Adds the namespace filter to a route, unless the route sets its own. */
export function withNamespace(to: string, namespace: string | undefined): string {
  if (!namespace || /[?&]namespace=/.test(to)) return to;
  return `${to}${to.includes('?') ? '&' : '?'}${new URLSearchParams({ namespace })}`;
}

/** Goes to a route and keeps the namespace filter. */
export function useAppNavigate(): (to: string) => void {
  const { namespace, go } = useContext(NavigationContext);
  return useCallback((to) => go(withNamespace(to, namespace)), [go, namespace]);
}
