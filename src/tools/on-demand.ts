/**
 * A rarely used tool is declared in short, and its full description is loaded when needed. It can be called at once
 * all the same. The list of tools never changes in a chat, so the cache and signed thinking hold with any API.
 */
import { isRecord } from '../platform/is-record';
import { InvalidInput } from './define';
import type { Tool } from './tool';

const SHAPE = ['type', 'enum', 'const', 'required'];

/** The names and types of a JSON Schema, without its prose and bounds. */
export function shapeOf(schema: unknown): Record<string, unknown> {
  if (!isRecord(schema)) return {};
  const { properties, items, anyOf } = schema;
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([key]) => SHAPE.includes(key))),
    ...(isRecord(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, shapeOf(field)])),
    }),
    ...(isRecord(items) && { items: shapeOf(items) }),
    ...(Array.isArray(anyOf) && { anyOf: anyOf.map(shapeOf) }),
  };
}

export const manualOf = ({ description, schema }: Tool): string => `${description}\nInput: ${JSON.stringify(schema)}`;

/** The tool as the model is told of it. A call with invalid input is answered with the manual. */
export function declared(tool: Tool): Tool {
  if (!tool.onDemand) return tool;
  return {
    ...tool,
    description: `${tool.onDemand} (+)`,
    schema: shapeOf(tool.schema),
    prepare: (input, context) =>
      tool.prepare(input, context).catch((error: unknown) => {
        throw error instanceof InvalidInput ? new Error(`${error.message}\n${manualOf(tool)}`) : error;
      }),
  };
}
