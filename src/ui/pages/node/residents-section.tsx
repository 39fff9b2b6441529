import type { NodeSheet, Resident } from '../../../engine/types/nodes';
import { countOf, formatNumber } from '../../../kube/format';
import { Age } from '../../components/age';
import { AmountOf } from '../../components/amount-of';
import { Status } from '../../components/badge';
import { resourceTitle } from '../../components/bay-plan/words';
import { ObjectLink } from '../../components/object-link';
import { Section } from '../../components/section';
import type { Column } from '../../components/table/column';
import { exported, isoTime } from '../../components/table/figures';
import { TableNote } from '../../components/table/parts';
import { Table } from '../../components/table/table';
import { useEngineQuery } from '../../hooks/use-engine-query';
import { useNamespace } from '../../hooks/use-namespace';

const FIELDS = { requests: 'request', limits: 'limit', usage: 'usage' };

const FIRST: Column<Resident>[] = [
  {
    id: 'name',
    header: 'Name',
    value: ({ pod }) => pod.name,
    cell: ({ pod }) => <ObjectLink object={pod} />,
  },
  { id: 'namespace', header: 'Namespace', value: ({ pod }) => pod.namespace },
  {
    id: 'status',
    header: 'Status',
    value: ({ status }) => status.text,
    cell: ({ status: { tone, text } }) => (tone === 'ok' ? text : <Status tone={tone}>{text}</Status>),
  },
];

const LAST: Column<Resident>[] = [
  {
    id: 'priority',
    header: 'Priority',
    numeric: true,
    value: ({ priority }) => priority,
    cell: ({ priority }) => formatNumber(priority),
  },
  {
    id: 'age',
    header: 'Age',
    numeric: true,
    value: ({ createdAt }) => isoTime(createdAt),
    cell: ({ createdAt }) => <Age since={createdAt} />,
  },
];

function amountColumns(rows: readonly Resident[], sheet: NodeSheet | undefined): Column<Resident>[] {
  const column = (resource: string, field: keyof typeof FIELDS): Column<Resident> => ({
    id: `${field} ${resource}`,
    header: `${resourceTitle(resource)} ${FIELDS[field]}`,
    numeric: true,
    value: (row) => exported(resource, row[field]?.[resource]),
    cell: (row) => (
      <AmountOf
        resource={resource}
        amount={row[field]?.[resource]}
        allocatable={
          field === 'usage'
            ? undefined
            : sheet?.allocations.find((each) => each.resource === resource)?.allocatable
        }
      />
    ),
  });
  const hasUsage = rows.some(({ usage }) => usage);
  const others = new Set(rows.flatMap(({ requests }) => Object.keys(requests)));
  return [
    ...['cpu', 'memory'].flatMap((resource) => {
      others.delete(resource);
      return [
        column(resource, 'requests'),
        column(resource, 'limits'),
        ...(hasUsage ? [column(resource, 'usage')] : []),
      ];
    }),
    ...[...others].sort().map((resource) => column(resource, 'requests')),
  ];
}

export const useResidents = (node: string) =>
  useEngineQuery('residents', { node, namespace: useNamespace() });

/** Without a sheet, the node itself is unknown, and this shows only if pods still name it. */
export function ResidentsSection({ node, sheet }: { node: string; sheet?: NodeSheet }) {
  const { data } = useResidents(node);
  if (!data || (!sheet && data.rows.length === 0)) return null;
  const { rows, others } = data;
  const hidden = others > 0 ? ` The namespace filter hides ${countOf(others, 'more pod')}.` : '';
  return (
    <Section title="Pods" description={`Finished pods hold no room, and are left out.${hidden}`} flush>
      <Table
        label="Pods"
        columns={[...FIRST, ...amountColumns(rows, sheet), ...LAST]}
        rows={rows}
        rowKey={({ pod }) => `${pod.namespace}/${pod.name}`}
        defaultSort={{ column: 'requests cpu', descending: true }}
        csvName={`${node}-pods`}
        empty={
          <TableNote>
            {sheet?.known === 'all' ? 'None.' : 'None among the pods that could be read.'}
          </TableNote>
        }
      />
    </Section>
  );
}
