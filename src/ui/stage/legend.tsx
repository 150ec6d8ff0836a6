import { Image } from 'lucide';
import type { JSX } from 'preact';
import { distinctPanes, samePane, THREE_STATES } from '../../app/panes/choice.ts';
import { NOW } from '../../app/panes/versions.ts';
import { isLit } from '../../gpu/frame.ts';
import { scaleOf, type Scale } from '../../viewport/legend.ts';
import { paneName } from '../../viewport/pane-title.ts';
import { Ramp } from './ramp.tsx';
import { Button, Group } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';

export function Legend(): JSX.Element | null {
  const { editor, display, weightViews, comparison } = useWorkspace();
  const { bone, map } = editor.selection;
  const view = display.view.value;
  const { overTexture } = weightViews;
  const scale = scaleOf({
    view,
    doc: editor.committed.value,
    range: weightViews.range.value,
    other: comparison.other.value,
  });
  if (isLit(view)) return null;
  const reference = display.panes.reference.value;
  const references = distinctPanes([...THREE_STATES, ...display.panes.shown.value, reference]);
  const titleOf = ({ title }: Scale): string => {
    if (view !== 'map' && view !== 'weight') return title;
    const subject = view === 'map' ? map.value : bone.value?.name;
    return subject === undefined ? whyEmpty(bone.value?.name, map.value) : `${title} ${subject}`;
  };
  return (
    <div class="floating legend" role="group" aria-label="Legend">
      {scale && <p>{titleOf(scale)}</p>}
      {view === 'bones' && (
        <p class="wide">
          Each bone has its colour in the list. Weights mix them, and weight left at rest is dark.
        </p>
      )}
      {view === 'distance' && (
        <Group label="Distance from">
          {references.map((pane) => (
            <Button
              label={paneName(
                comparison.skinningOf(pane),
                pane.version === NOW ? undefined : comparison.captionOf(pane),
              )}
              pressed={samePane(reference, pane)}
              onClick={() => display.panes.chooseReference(pane)}
            />
          ))}
        </Group>
      )}
      {scale && <Ramp of={scale} />}
      <Button
        label="Over the texture"
        icon={Image}
        hint="Show the texture through these colours (Shift+U)"
        pressed={overTexture.value}
        onClick={() => (overTexture.value = !overTexture.value)}
      />
    </div>
  );
}

/** Why the selection has no map or weight to show. */
function whyEmpty(bone: string | undefined, map: string | undefined): string {
  if (bone !== undefined) return `${bone} has no map`;
  return map ? `No bone uses ${map}` : 'Select a bone';
}
