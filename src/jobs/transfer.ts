export { transferWeights as run } from '../solvers/transfer/transfer.ts';
