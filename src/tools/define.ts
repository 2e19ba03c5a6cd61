import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import type { CallContext, Prepared, Tool } from './tool';

z.config(en());

interface Definition<Schema extends z.ZodMiniType> extends Omit<Tool, 'schema' | 'prepare'> {
  input: Schema;
  prepare(input: z.output<Schema>, context: CallContext): Promise<Prepared> | Prepared;
}

export class InvalidInput extends Error {}

/** One schema both tells the model what to send and checks what it sent. */
export function defineTool<Schema extends z.ZodMiniType>(definition: Definition<Schema>): Tool {
  const { input, ...tool } = definition;
  const schema: Record<string, unknown> = z.toJSONSchema(input, {
    io: 'input',
    // Zod spells out the range of safe integers, which would cost tokens in every request and tell the model nothing.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  delete schema.$schema;
  return {
    ...tool,
    schema,
    async prepare(raw, context) {
      const parsed = z.safeParse(input, raw);
      if (!parsed.success) throw new InvalidInput(`Invalid input for ${tool.name}:\n${z.prettifyError(parsed.error)}`);
      return definition.prepare(parsed.data, context);
    },
  };
}

/** Gives a field the description that the model reads. */
export const described = <Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema =>
  schema.check(z.describe(description));

export const optionalText = (description: string): z.ZodMiniOptional<z.ZodMiniString<string>> =>
  z.optional(described(z.string(), description));
