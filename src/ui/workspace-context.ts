import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Workspace } from '../app/workspace.ts';

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export const useWorkspace = (): Workspace => useContext(WorkspaceContext)!;
