import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Field } from '../../app/field.ts';
import { useWorkspace } from '../workspace-context.ts';
import { Form } from './form.ts';
import './widgets.css';
import './fields.css';

/** Rows that are false are left out. Controls are rebuilt only when the rows' shape changes, so a drag survives. */
export function Fields({ of }: { of: readonly (Field | false | null | undefined)[] }): JSX.Element {
  const workspace = useWorkspace();
  const host = useRef<HTMLDivElement>(null);
  const fields = of.filter((field) => !!field);
  const form = useRef<Form | undefined>(undefined);
  const focused = useRef<string | undefined>(undefined);
  const shape = JSON.stringify(
    fields.map(({ value: _, disabled: __, key, ...rest }) => [rest, Boolean(key)]),
  );
  useLayoutEffect(() => {
    const built = new Form(host.current!, fields, workspace);
    form.current = built;
    built.focus(focused.current);
    return () => {
      focused.current = built.focused;
      built.destroy();
    };
  }, [shape]);
  useLayoutEffect(() => form.current!.show(fields));
  return <div ref={host} class="fields" />;
}
