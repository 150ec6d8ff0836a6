export { fitMaps as run } from '../solvers/fit/fit-maps.ts';
