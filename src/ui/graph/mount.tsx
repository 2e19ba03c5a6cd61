import { render } from 'preact';
import type { SourceGraph } from '../../tools/sources';
import { ServicesContext } from '../context';
import type { Services } from '../services';
import { Sources } from './Sources';

/** Returns the unmount function. */
export function mountGraph(parent: HTMLElement, services: Services, graph: SourceGraph): () => void {
  render(
    <ServicesContext.Provider value={services}>
      <Sources graph={graph} inTab />
    </ServicesContext.Provider>,
    parent,
  );
  return () => render(null, parent);
}
