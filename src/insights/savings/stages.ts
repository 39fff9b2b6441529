import { instanceTypeOf, poolOf, purchaseOf, zoneOf } from '../../cluster/nodes/traits';
import { countOf, plural } from '../../kube/format';
import type { Plan, Terms } from '../../planning/savings/model';
import type { Step } from '../../whatif/steps';
import type { InsightContext } from '../context';
import { kubectl } from '../text/command';
import { code, type Sentence, say } from '../text/sentence';
import { nodeLink, nodeLinks } from '../text/words';
import { isSilent } from '../traces/dead-node';

/** A part of a plan, for a person to carry out. */
export interface Stage {
  text: Sentence;
  command?: string;
}

/** No kubelet confirms that the pods of an unreachable node have ended, so its drain would wait for ever. */
const SKIP_WAIT = '--skip-wait-for-delete-timeout=60';

const namesIn = (step: Step) => ('nodes' in step && 'names' in step.nodes ? step.nodes.names : []);

function additionOf({ machine: { node, template }, count }: Plan['added'][number]): Stage {
  const [type, pool, zone, purchase] = [instanceTypeOf, poolOf, zoneOf, purchaseOf].map((of) => of(node));
  const where = say`${pool && say` to pool ${code(pool)}`}${zone && say` in ${code(zone)}`}`;
  const nodes = countOf(count, purchase === 'spot' ? 'spot node' : 'node');
  return {
    text: say`Add ${nodes}${type && say` of type ${code(type)}`}${where}, with the labels and taints of ${nodeLink(template?.like ?? '')}. Wait until ${plural(count, 'it is', 'they are')} Ready.`,
  };
}

/** The plan's steps as commands, in order. Those of a stage are chained, so that a drain that fails stops the rest. */
export function stagesOf(context: InsightContext, { steps, added, removed }: Plan, terms: Terms): Stage[] {
  const flags = ['--ignore-daemonsets', ...(terms.deleteEmptyDirData ? ['--delete-emptydir-data'] : [])];
  const silent = removed.flatMap(({ node }) => (isSilent(node) ? node.name : []));
  const commandOf = (step: Step) => {
    const nodes = namesIn(step).map((name) => `node/${name}`);
    const skip = namesIn(step).some((name) => silent.includes(name)) ? [SKIP_WAIT] : [];
    if (step.type === 'drain') return kubectl(context, '', 'drain', ...nodes, ...flags, ...skip);
    return kubectl(context, '', step.type === 'remove-nodes' ? 'delete' : step.type, ...nodes);
  };
  const stage = (text: Sentence, own: readonly Step[]) =>
    own.length > 0 ? [{ text, command: own.map(commandOf).join(' &&\n') }] : [];

  const [cordon, ...rest] = steps.filter(({ type }) => type !== 'add-nodes');
  const deletesEach = rest.filter(({ type }) => type === 'remove-nodes').length > 1;
  const end = rest.findLastIndex(({ type }) => type === (deletesEach ? 'remove-nodes' : 'drain')) + 1;
  const [drains, last] = [rest.slice(0, end), rest.slice(end)];
  const going = removed.map(({ node }) => node.name);
  const them = plural(going.length, 'it', 'them');
  const barred = rest.some(({ type }) => type === 'uncordon');
  const bill = say`The bill ends only when you also take the ${plural(going.length, 'machine')} out of ${plural(going.length, 'its pool', 'their pools')} at your provider.`;
  return [
    ...added.map(additionOf),
    ...stage(
      say`Cordon ${nodeLinks(going)}, so that no pod moves twice.${barred && ' Nodes that are spot, or of another architecture, are cordoned too for a time, so that no pod strays there.'}`,
      cordon ? [cordon] : [],
    ),
    ...stage(
      say`Drain ${them}${going.length > 1 && ' in this order, the largest pods first'}.${deletesEach && ' Each is deleted at once, since an empty node would hold up a spread over nodes.'}${silent.length > 0 && say` First make sure that ${nodeLinks(silent)}, which cannot be reached, ${plural(silent.length, 'is', 'are')} switched off.`}`,
      drains,
    ),
    ...stage(
      say`Delete ${them} once the evicted pods have nodes. If one stays Pending, uncordon its old node and keep it. ${bill}`,
      last.filter(({ type }) => type === 'remove-nodes'),
    ),
    ...(deletesEach ? [{ text: bill }] : []),
    ...stage(
      say`Open the nodes that stay again.`,
      last.filter(({ type }) => type === 'uncordon'),
    ),
  ];
}
