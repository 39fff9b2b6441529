import type { WithFindings } from '../../../engine/types/findings';
import type { Allocation, NodeRow, PodsKnown } from '../../../engine/types/nodes';
import { knownSum } from '../../../formats/known-sum';
import { formatNumber } from '../../../kube/format';
import {
  allocationText,
  asKnown,
  exactShareText,
  resourceTitle,
  shareText,
} from '../../features/bay-plan/words';
import { AmountOf } from '../../features/capacity/amount-of';
import { FindingMark } from '../../features/findings/findings';
import { ObjectLink } from '../../features/objects/object-link';
import type { Column } from '../../features/table/column';
import { AGE } from '../../features/table/common-columns';
import { EngineTable } from '../../features/table/engine-table';
import { exported, exportedPercent, unitColumn } from '../../features/table/figures';
import { Status } from '../../kit/badge';
import { Meter } from '../../kit/meter';
import { WithTip } from '../../kit/tip';
import type { NodeChoices, NodeView } from './use-node-view';

const MEASURED = ['cpu', 'memory'];
const REM_PER_LETTER = 0.42;
/** In rem. With these, CPU and memory fit a laptop's screen. */
const WIDTHS = { requested: 6.75, allocatable: 5.25, free: 4.75, limits: 4, usage: 4 };

type Field = keyof typeof WIDTHS;

const isFromPods = (field: Field) => field !== 'allocatable' && field !== 'usage';
const isShare = (field: Field) => field !== 'allocatable' && field !== 'free';

function AllocationCell({
  field,
  allocation,
  known,
}: {
  field: Field;
  allocation: Allocation;
  known: PodsKnown;
}) {
  const { resource, allocatable, requested, [field]: amount } = allocation;
  if (allocatable + requested === 0) return '–';
  if (amount === undefined || (field === 'free' && known !== 'all')) return '?';
  if (!isShare(field)) return <AmountOf resource={resource} amount={amount} />;
  const share = asKnown(known, shareText(amount, allocatable));
  return (
    <WithTip tip={known !== 'none' && exactShareText(resource, amount, allocatable, known)}>
      {field === 'requested' ? (
        <Meter
          untitled
          label={allocationText(allocation, known)}
          value={known === 'none' ? undefined : requested}
          max={allocatable}
          tone={requested > allocatable ? 'problem' : undefined}
          text={share}
        />
      ) : (
        share
      )}
    </WithTip>
  );
}

function resourceColumns(resource: string, index: number): Column<NodeRow>[] {
  const title = resourceTitle(resource);
  const longestWord = Math.max(...title.split(' ').map(({ length }) => length));
  const column = (field: Field): Column<NodeRow> => {
    const knownIn = ({ known }: NodeRow) => (isFromPods(field) ? known : 'all');
    const amountIn = (row: NodeRow) =>
      field === 'free' && row.known !== 'all'
        ? undefined
        : knownSum(row.allocations[index]?.[field], knownIn(row));
    const percent = {
      header: `${title} ${field} (%)`,
      value: (row: NodeRow) => exportedPercent(amountIn(row), row.allocations[index]?.allocatable),
    };
    return {
      id: `${field}:${resource}`,
      header: `${title} ${field}`,
      numeric: true,
      width: Math.max(WIDTHS[field], 1.25 + REM_PER_LETTER * longestWord),
      value: (row) => exported(resource, amountIn(row)),
      csvExtras: isShare(field) ? [percent] : [],
      cell(row) {
        const allocation = row.allocations[index];
        return allocation ? (
          <AllocationCell field={field} allocation={allocation} known={knownIn(row)} />
        ) : (
          '?'
        );
      },
    };
  };
  const requested = column('requested');
  return [
    { ...requested, csvExtras: [unitColumn(resource), ...(requested.csvExtras ?? [])] },
    column('allocatable'),
    column('free'),
    ...(resource === 'pods' ? [] : [column('limits')]),
    ...(MEASURED.includes(resource) ? [column('usage')] : []),
  ];
}

const NAME: Column<WithFindings<NodeRow>> = {
  id: 'name',
  header: 'Name',
  value: ({ name }) => name,
  cell: ({ name, findings }) => (
    <>
      <FindingMark findings={findings} />
      <ObjectLink object={{ kind: 'Node', namespace: '', name }} />
    </>
  ),
};

const STATUS: Column<NodeRow> = {
  id: 'status',
  header: 'Status',
  value: ({ status }) => status,
  cell: ({ flags: [worst], status }) =>
    worst && worst.tone !== 'neutral' ? (
      <Status tone={worst.tone} title={status}>
        {status}
      </Status>
    ) : (
      status
    ),
};

const SUMS: Record<PodsKnown, string> = { all: 'exact', some: 'lower bounds', none: 'unknown' };

const PODS: Column<NodeRow> = {
  id: 'pods',
  header: 'Pods',
  numeric: true,
  width: 3,
  value: ({ pods, known }) => knownSum(pods.requested, known),
  csvExtras: [{ header: 'Pods, requests and limits are', value: ({ known }) => SUMS[known] }],
  cell: ({ pods, known }) => asKnown(known, formatNumber(pods.requested)),
};

interface NodeTableProps {
  view: NodeView;
  choices: NodeChoices;
  virtual?: boolean;
}

export function NodeTable({
  view: { filter, resources, groupBy },
  choices,
  virtual = false,
}: NodeTableProps) {
  const { groupings, longestName, hasUsage } = choices;
  const grouping = groupBy ?? groupings.fallback;
  const header = groupings.builtIn.find(({ id }) => id === grouping)?.title ?? grouping.replace(/^.*\//, '');
  const hasTrouble = choices.statuses.some(({ tone }) => tone !== 'neutral');
  const columns: Column<WithFindings<NodeRow>>[] = [
    { ...NAME, width: Math.min(26, 2 + 0.46 * longestName) },
    { ...STATUS, width: hasTrouble ? 8.75 : 7.75 },
    ...(header ? [{ id: 'group', header, width: 6.25, value: (row: NodeRow) => row.group }] : []),
    PODS,
    ...resources.flatMap(resourceColumns).filter(({ id }) => hasUsage || !id.startsWith('usage:')),
    { ...AGE, width: 3.5 },
  ];
  return (
    <EngineTable
      label={virtual ? 'Virtual nodes' : 'Nodes'}
      query="nodeRows"
      params={{ filter, resources, groupBy, virtual }}
      columns={columns}
      rowKey={({ name }) => name}
      defaultSort="name"
      sortParam={virtual ? 'sort-virtual' : 'sort'}
      csvName={virtual ? 'virtual-nodes' : 'nodes'}
    />
  );
}
