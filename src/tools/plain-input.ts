/** Weaker models get the form of an input wrong where its meaning is plain. Anything else is left for the tool to refuse. */
import { isRecord } from '../platform/is-record';
import { parseJson } from '../text/json';

type Schema = Record<string, unknown>;

const schemaOf = (value: unknown): Schema => (isRecord(value) ? value : {});

/** Empty where the schema allows anything, or says it in a way that is not followed here. */
function typesOf(schema: Schema): unknown[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (!Array.isArray(choices)) return [schema.type ?? []].flat().map((type) => (type === 'integer' ? 'number' : type));
  const types = choices.map((choice) => typesOf(schemaOf(choice)));
  return types.some((each) => each.length === 0) ? [] : types.flat();
}

const typeOf = (value: unknown): string => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

function retyped(value: unknown, schema: Schema): unknown {
  const types = typesOf(schema);
  if (types.length === 0 || types.includes(typeOf(value))) return value;
  const unquoted = typeof value === 'string' ? parseJson(value, value) : value;
  if (types.includes(typeOf(unquoted))) return unquoted;
  const itemTypes = types.includes('array') ? typesOf(schemaOf(schema.items)) : [];
  // Text that opens a list is a broken list, and no item.
  const item = [unquoted, value].find(
    (each) => itemTypes.includes(typeOf(each)) && !/^\s*\[\s*["']/.test(String(each)),
  );
  return item === undefined ? value : [item];
}

/** Empty text is a value only where the field is required, or says that it takes one by its `minLength`. */
function isUnused(value: unknown, schema: Schema): boolean {
  const types = typesOf(schema);
  if (value === null) return types.length > 0 && !types.includes('null');
  return value === '' && schema.minLength !== 0;
}

/** `keepsEmpty` is for a tool of someone else's, to which empty text may mean something. */
export function plainInput(raw: unknown, schema: Schema, keepsEmpty = false): unknown {
  const value = retyped(raw, schema);
  if (Array.isArray(value)) return value.map((item) => plainInput(item, schemaOf(schema.items), keepsEmpty));
  if (!isRecord(value) || !isRecord(schema.properties)) return value;
  const { properties, required } = schema;
  return Object.fromEntries(
    Object.entries(value).flatMap(([name, field]) => {
      if (!Object.hasOwn(properties, name)) return [[name, field]];
      const fieldSchema = schemaOf(properties[name]);
      const isOptional = !Array.isArray(required) || !required.includes(name);
      const isKept = keepsEmpty && field === '' && typesOf(fieldSchema).every((type) => type === 'string');
      return isOptional && !isKept && isUnused(field, fieldSchema)
        ? []
        : [[name, plainInput(field, fieldSchema, keepsEmpty)]];
    }),
  );
}
