import { vec3n } from 'wgpu-matrix';
import { clamp, gradient, type Field, type Vec } from './fields.ts';
import { facesOutward, neighbours, onSeam, type HalfMesh, type Vertex } from './half-mesh.ts';

const ROUNDS = 9;
/** Radians that the normal may turn along one edge. */
const MAX_TURN = 0.52;
const MIN_SIZE = 0.006;
/** How fast edge length may grow with distance. */
const GRADING = 0.45;

/**
 * Turns any mesh of the field's surface into near-equilateral triangles, which bend evenly when skinned.
 * Edges are about `sizeAt` long, and shorter where the surface curves tightly.
 */
export function remesh(mesh: HalfMesh, field: Field, sizeAt: (p: Vec) => number): void {
  for (let pass = 0; pass < 2; pass++) collapseShortEdges(mesh);
  for (let round = 0; round < ROUNDS; round++) {
    chooseSizes(mesh, sizeAt);
    // The last rounds only settle the vertices that exist.
    if (round < ROUNDS - 2) {
      if (round > 0) for (const [a, b] of mesh.edges()) if (stretch(a, b) > 4 / 3) mesh.split(a, b, 0.5);
      collapseShortEdges(mesh);
    }
    evenValences(mesh);
    for (const vertex of mesh.vertices()) relax(vertex, field);
  }
}

/** Cutting a border along a crease can leave slivers that face inward. Each is collapsed, shortest edge first. */
export function removeFolds(mesh: HalfMesh): void {
  for (const vertex of [...mesh.vertices(), ...mesh.vertices()]) {
    if (vertex.faces.every(facesOutward)) continue;
    const near = neighbours(vertex).filter(
      (other) => vec3n.distance(vertex.position, other.position) < MIN_SIZE,
    );
    near.sort((a, b) => stretch(vertex, a) - stretch(vertex, b)).some((into) => mesh.collapse(vertex, into));
  }
}

/** An edge's length over the length wanted. */
function stretch(a: Vertex, b: Vertex): number {
  return (2 * vec3n.distance(a.position, b.position)) / (a.size + b.size);
}

function chooseSizes(mesh: HalfMesh, sizeAt: (p: Vec) => number): void {
  for (const vertex of mesh.vertices()) vertex.size = sizeAt(vertex.position);
  const edges = mesh.edges().map(([a, b]) => ({ a, b, length: vec3n.distance(a.position, b.position) }));
  for (const { a, b, length } of edges) {
    const size = Math.max(MIN_SIZE, (MAX_TURN * length) / vec3n.distance(a.normal, b.normal));
    a.size = Math.min(a.size, size);
    b.size = Math.min(b.size, size);
  }
  for (let pass = 0; pass < 3; pass++) {
    for (const { a, b, length } of edges) {
      a.size = Math.min(a.size, b.size + GRADING * length);
      b.size = Math.min(b.size, a.size + GRADING * length);
    }
  }
}

function collapseShortEdges(mesh: HalfMesh): void {
  for (const vertex of mesh.vertices()) {
    const around = neighbours(vertex);
    const near = around.filter((other) => stretch(vertex, other) < 0.8);
    near.sort((a, b) => stretch(vertex, a) - stretch(vertex, b));
    for (const into of near) {
      if (around.every((other) => stretch(into, other) < 1.45) && mesh.collapse(vertex, into)) break;
    }
  }
}

function evenValences(mesh: HalfMesh): void {
  const excess = (vertex: Vertex): number => vertex.faces.length - (onSeam(vertex) ? 3 : 6);
  // A flip takes a face from a and b and gives one to c and d; this is when the squared excess falls.
  for (const [a, b] of mesh.edges())
    mesh.flip(a, b, (c, d) => excess(a) + excess(b) - excess(c) - excess(d) > 2);
}

/** Slides a vertex toward the middle of its neighbours, then back onto the surface. */
function relax(vertex: Vertex, field: Field): void {
  const seam = onSeam(vertex);
  const pull = [0, 0, 0];
  let total = 0;
  for (const other of neighbours(vertex)) {
    const weight = (seam && !onSeam(other) ? 2 : 1) / other.size;
    vec3n.addScaled(pull, vec3n.sub(other.position, vertex.position), weight, pull);
    total += weight;
  }
  if (seam) pull[0] = 0;
  vec3n.addScaled(pull, vertex.normal, -vec3n.dot(pull, vertex.normal), pull);
  const p = vec3n.addScaled(vertex.position, pull, 0.8 / total);
  const slope = gradient(field, p);
  vertex.normal = vec3n.normalize(slope);
  const limit = vertex.size / 2;
  vec3n.addScaled(p, vertex.normal, clamp(-field(p) / vec3n.length(slope), -limit, limit), p);
  p[0] = seam ? 0 : Math.max(p[0], vertex.size / 8);
  vertex.position = p;
}
