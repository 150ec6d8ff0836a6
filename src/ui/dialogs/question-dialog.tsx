import type { JSX } from 'preact';
import type { Question } from '../../app/messages.ts';
import { Button, Dialog } from '../widgets/widgets.tsx';

export function QuestionDialog({ question }: { question: Question }): JSX.Element {
  const { title, text, choices, answer } = question;
  return (
    <Dialog title={title} onClose={() => answer(undefined)}>
      <p>{text}</p>
      <footer>
        <Button label="Cancel" onClick={() => answer(undefined)} />
        {choices.map((choice) => (
          <Button label={choice} primary={choice === choices.at(-1)} onClick={() => answer(choice)} />
        ))}
      </footer>
    </Dialog>
  );
}
