import { type ComponentChild, createContext, type FunctionComponent, h, render } from 'preact';
import { useContext } from 'preact/hooks';
import type { Services } from './services';

const ServicesContext = createContext<Services | null>(null);

export function useServices(): Services {
  const services = useContext(ServicesContext);
  if (!services) throw new Error('A component was rendered outside ServicesContext.');
  return services;
}

/** Renders `content` with the services at hand. Returns the unmount function. */
export function mount(element: HTMLElement, services: Services, content: ComponentChild): () => void {
  render(h(ServicesContext.Provider, { value: services }, content), element);
  return () => render(null, element);
}

/** A view that is given another state starts afresh. */
export const mountView = <Props extends { element: HTMLElement; state: object }>(
  services: Services,
  View: FunctionComponent<Props>,
  props: Props,
): (() => void) => mount(props.element, services, h(View, { ...props, key: JSON.stringify(props.state) }));
