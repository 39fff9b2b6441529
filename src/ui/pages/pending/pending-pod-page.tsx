import { useState } from 'react';
import { useParams } from 'react-router';
import type { SettledReport, WaitingReport } from '../../../engine/types/pending';
import { countOf, formatNumber } from '../../../kube/format';
import { Age } from '../../components/age';
import { AppLink } from '../../components/app-link';
import { Badge } from '../../components/badge';
import { ButtonLink } from '../../components/button';
import { Caveats } from '../../components/caveats';
import { CopyButton } from '../../components/copy';
import { Cycle } from '../../components/cycle/cycle';
import { EventsSection } from '../../components/events-section';
import { Stack } from '../../components/layout';
import { pendingPath, recordPath } from '../../components/object-path';
import { Page } from '../../components/page';
import { QueryView } from '../../components/query-view';
import { Disclosure } from '../../components/raw';
import { Section } from '../../components/section';
import { EmptyState } from '../../components/states';
import { Verdict } from '../../components/verdict';
import { useEngineQuery } from '../../hooks/use-engine-query';
import { askEngine } from '../../stores/sources';
import { FixesSection } from './fixes-section';
import { MatrixSection } from './matrix-section';
import { Paragraph, Quoted } from './parts';
import styles from './pending.module.css';
import { SchedulerSection } from './scheduler-section';

export function PendingPodPage() {
  const { namespace = '', name = '' } = useParams();
  // Another pod starts afresh, with no filter and no answer kept from this one.
  return <PodDiagnosis key={`${namespace}/${name}`} namespace={namespace} name={name} />;
}

function PodDiagnosis({ namespace, name }: { namespace: string; name: string }) {
  const [node, setNode] = useState('');
  const query = useEngineQuery('pendingPod', { namespace, name, node }, { keepPrevious: true });
  const report = query.data?.state === 'waiting' ? query.data : undefined;
  const fixes = useEngineQuery('pendingFixes', { namespace, name }, { enabled: !!report, slow: true });
  const gone = (
    <EmptyState
      title={`No pod named ${name} was found in ${namespace}`}
      actions={<ButtonLink to="/pending">See what is pending now</ButtonLink>}
    >
      It may have been replaced: a change to a workload gives its pods new names.
    </EmptyState>
  );
  const actions = query.data && (
    <>
      <ButtonLink to={recordPath(query.data.pod)}>Pod details</ButtonLink>
      {report && (
        <CopyButton
          label="Copy as Markdown"
          text={async () =>
            askEngine('pendingMarkdown', {
              report,
              fixes: fixes.data ?? (await askEngine('pendingFixes', { namespace, name })) ?? undefined,
            })
          }
        />
      )}
    </>
  );
  const meta = report?.since !== undefined && (
    <Badge>
      Pending in {namespace} for <Age since={report.since} />
    </Badge>
  );
  return (
    <Page
      title={name}
      documentTitle={`Pending pod ${name}`}
      breadcrumb={[{ label: 'Pending', to: '/pending' }]}
      meta={meta}
      actions={actions}
    >
      <QueryView
        query={query}
        needs={query.data ? undefined : ['Pod']}
        empty={gone}
        loadingLabel="Replaying the scheduler…"
      >
        {(answer) =>
          answer.state === 'settled' ? (
            <Settled report={answer} />
          ) : (
            <>
              <WaitingVerdict report={answer} />
              <FixesSection query={fixes} />
              {answer.matrix && <MatrixSection matrix={answer.matrix} filter={node} onFilter={setNode} />}
              <SchedulerSection report={answer} />
              {answer.matrix && (
                <Section
                  title="The scheduling cycle"
                  description="The scheduler, replayed one filter at a time."
                >
                  <Cycle subject={{ pod: { namespace, name } }} />
                </Section>
              )}
              <EventsSection object={answer.pod} />
            </>
          )
        }
      </QueryView>
    </Page>
  );
}

function Settled({ report: { pod, tone, headline, detail, message } }: { report: SettledReport }) {
  return (
    <>
      <Verdict tone={tone} headline={headline} detail={detail.length > 0 && detail} />
      {message && <Quoted source="The kubelet" text={message} />}
      <EventsSection object={pod} />
    </>
  );
}

function WaitingVerdict({ report: { diagnosis, caveats, count, others } }: { report: WaitingReport }) {
  const { tone, autoscaler, headline, detail, preemption, notes } = diagnosis;
  const rest = (
    <Stack gap={2}>
      {[autoscaler ? [...headline, ' ', ...detail] : detail, preemption, ...notes].map((sentence, index) => (
        <Paragraph key={index} sentence={sentence} />
      ))}
      {count > 1 && (
        <Disclosure summary={`${countOf(count - 1, 'more pod waits', 'more pods wait')} for the same reason`}>
          <ul className={styles.list}>
            {others.map((other) => (
              <li key={other.name}>
                <AppLink to={pendingPath(other)}>{other.name}</AppLink>
              </li>
            ))}
            {count - 1 > others.length && <li>and {formatNumber(count - 1 - others.length)} more</li>}
          </ul>
        </Disclosure>
      )}
    </Stack>
  );
  return (
    <Verdict tone={tone} headline={autoscaler ?? headline} detail={rest}>
      <Caveats caveats={caveats} />
    </Verdict>
  );
}
