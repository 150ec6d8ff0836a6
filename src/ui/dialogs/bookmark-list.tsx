import { BookmarkPlus, Eye, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { bookmarkNow, goToBookmark } from '../../app/share/bookmark-actions.ts';
import { MAX_BOOKMARKS, type Mark } from '../../app/share/bookmarks.ts';
import { TextInput } from '../widgets/inputs.tsx';
import { Button } from '../widgets/widgets.tsx';
import { useWorkspace } from '../workspace-context.ts';
import './bookmark-list.css';

/** The bookmarks that a shared page will hold. */
export function BookmarkList({ disabled }: { disabled: boolean }): JSX.Element {
  const workspace = useWorkspace();
  const { display, dialog, messages } = workspace;
  const { bookmarks } = display;
  const marks = bookmarks.marks.value;
  const goTo = (mark: Mark): void => {
    dialog.value = undefined;
    messages.attempt(() => goToBookmark(workspace, mark));
  };
  return (
    <fieldset class="bookmarks" aria-label="Bookmarks" disabled={disabled}>
      {marks.map((mark, i) => (
        <div key={i}>
          <TextInput
            label={`Caption of bookmark ${i + 1}`}
            shown={mark.caption}
            onType={(caption) => bookmarks.caption(i, caption)}
          />
          <Button label={`Go to bookmark ${i + 1}`} icon={Eye} onClick={() => goTo(mark)} />
          <Button label={`Delete bookmark ${i + 1}`} icon={Trash2} onClick={() => bookmarks.remove(i)} />
        </div>
      ))}
      <Button
        label="Bookmark this pose and camera"
        icon={BookmarkPlus}
        worded
        hint="Shift+B does this while you work"
        disabled={marks.length >= MAX_BOOKMARKS}
        onClick={() => bookmarkNow(workspace)}
      />
    </fieldset>
  );
}
