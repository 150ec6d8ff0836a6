import type { JSX } from 'preact';

/**
 * A dialog's handlers for Escape. The browser's `close` event comes a frame late, when it would shut whatever the
 * next key had opened, and leave the keys after that to act as shortcuts. So the dialog closes on `cancel`.
 */
export const closingProps = (
  close: () => void,
): Pick<JSX.IntrinsicElements['dialog'], 'onCancel' | 'onClose'> => ({
  onCancel({ target, currentTarget }) {
    // A file picker's `cancel` bubbles.
    if (target !== currentTarget) return;
    // This gives the focus back to where it was.
    currentTarget.close();
    close();
  },
  onClose({ currentTarget }) {
    if (currentTarget.isConnected) close();
  },
});
