import { ROLES, type RoleNodes } from '../../model/roles.ts';
import type { Gltf } from './glb.ts';
import { extensionOf } from './lookup.ts';
import type { Hierarchy } from './nodes.ts';

interface Vrm<Bones> {
  readonly humanoid?: { readonly humanBones?: Bones };
}

/** A VRM's own humanoid map: a list in version 0, and an object in version 1. Entries that make no sense are left out. */
export function readVrmRoles(json: Gltf, { places }: Hierarchy): RoleNodes {
  const list = extensionOf<Vrm<({ bone?: string; node?: number } | null)[]>>(json, 'VRM')?.humanoid
    ?.humanBones;
  const byRole = extensionOf<Vrm<Record<string, { node?: number } | null>>>(json, 'VRMC_vrm')?.humanoid
    ?.humanBones;
  return Object.fromEntries(
    ROLES.flatMap((role) => {
      const node = (
        byRole?.[role] ?? (Array.isArray(list) ? list.find((entry) => entry?.bone === role) : null)
      )?.node;
      return typeof node === 'number' && places[node] !== undefined ? [[role, places[node]]] : [];
    }),
  );
}
