export { bindWeights as run } from '../solvers/bind/bind-weights.ts';
