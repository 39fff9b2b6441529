import { useParams } from 'react-router';
import type { BayOptions, NodeSheet } from '../../../engine/types/nodes';
import { Badge } from '../../components/badge';
import { BayPlan, viewOf } from '../../components/bay-plan/bay-plan';
import { BelowTheFold } from '../../components/below-the-fold';
import { Caveats } from '../../components/caveats';
import { EventsSection } from '../../components/events-section';
import { Columns, Stack } from '../../components/layout';
import { Page } from '../../components/page';
import { QueryView } from '../../components/query-view';
import { RichText } from '../../components/rich-text';
import { Card, Section } from '../../components/section';
import { EmptyState } from '../../components/states';
import { Verdict } from '../../components/verdict';
import { WhatIfButton } from '../../components/what-if-button';
import { useEngineQuery } from '../../hooks/use-engine-query';
import { useNamespace } from '../../hooks/use-namespace';
import { AllocationSection } from './allocation-section';
import { AboutSection, ConditionsSection, DriversSection, TaintsSection } from './node-sections';
import { ResidentsSection, useResidents } from './residents-section';

const BREADCRUMB = [{ label: 'Nodes', to: '/nodes' }];
const ALWAYS_DRAWN = ['cpu', 'memory'];

const planOf = (name: string, resources: string[]): BayOptions => ({
  only: [name],
  resources,
  groupBy: '',
  colourBy: 'workload',
});

export function NodePage() {
  const { name = '' } = useParams();
  const query = useEngineQuery('nodeSheet', { name });
  // Asked with the sheet, so that the page is drawn in one go.
  useEngineQuery('bayPlan', { view: viewOf(planOf(name, ALWAYS_DRAWN)) });
  useResidents(name);
  const nodes = { names: [name] };
  const notFound = (
    <EmptyState title={`No node named ${name} was found`}>
      It may have been removed from the cluster.
    </EmptyState>
  );
  return (
    <Page
      title={name}
      documentTitle={`Node ${name}`}
      breadcrumb={BREADCRUMB}
      meta={query.data?.flags.map(({ label, tone }) => (
        <Badge key={label} tone={tone}>
          {label}
        </Badge>
      ))}
      actions={
        query.data && (
          <>
            <WhatIfButton steps={[{ type: 'drain', nodes }]}>What if it is drained?</WhatIfButton>
            <WhatIfButton steps={[{ type: 'remove-nodes', nodes }]}>What if it is lost?</WhatIfButton>
          </>
        )
      }
    >
      <QueryView query={query} needs={['Node']} empty={notFound}>
        {(sheet) => <Sheet name={name} sheet={sheet} />}
      </QueryView>
      {query.answered && !query.data && <ResidentsSection node={name} />}
    </Page>
  );
}

function Sheet({ name, sheet }: { name: string; sheet: NodeSheet }) {
  const { tone, headline, detail, caveats, allocations, drain } = sheet;
  const namespace = useNamespace();
  const drawn = allocations
    .filter(
      ({ resource, requested }) => ALWAYS_DRAWN.includes(resource) || (resource !== 'pods' && requested > 0),
    )
    .map(({ resource }) => resource);
  return (
    <>
      <Verdict tone={tone} headline={headline} detail={detail}>
        <Caveats caveats={caveats} />
      </Verdict>
      {drain && (
        <Section
          title="What a drain must still move"
          description="DaemonSet and static pods stay, and are not listed."
        >
          <Stack gap={2}>
            {drain.holds.map((hold, index) => (
              <p key={index}>
                <RichText sentence={hold} />
              </p>
            ))}
          </Stack>
        </Section>
      )}
      <Card>
        <BayPlan query="bayPlan" params={{}} options={planOf(name, drawn)} namespace={namespace} sameLength />
      </Card>
      <AllocationSection sheet={sheet} />
      <ResidentsSection node={name} sheet={sheet} />
      <BelowTheFold>
        <Columns min={30}>
          <Stack gap={4}>
            <ConditionsSection sheet={sheet} />
            <TaintsSection sheet={sheet} />
            <DriversSection sheet={sheet} />
          </Stack>
          <AboutSection sheet={sheet} />
        </Columns>
        <EventsSection object={{ kind: 'Node', namespace: '', name }} />
      </BelowTheFold>
    </>
  );
}
