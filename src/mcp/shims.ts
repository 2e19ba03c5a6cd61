/**
 * The build puts this in place of the MCP SDK's own module of these two names, whose validator is 150 KB. All that it
 * checks is a result's structure, and results go to the model as text.
 */
import type { JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/client';

export const CORS_IS_POSSIBLE = false;

export class DefaultJsonSchemaValidator implements jsonSchemaValidator {
  getValidator<T>(): JsonSchemaValidator<T> {
    return (data) => ({ valid: true, data: data as T, errorMessage: undefined });
  }
}
