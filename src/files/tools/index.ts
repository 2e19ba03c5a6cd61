import type { Media } from '../../media/media';
import type { Tool } from '../../tools/tool';
import type { Vault } from '../../vault/vault';
import { plansEdits } from '../edit-tool';
import { deleteTool } from './delete';
import { editTool } from './edit';
import { grepTool } from './grep';
import { listTool } from './list';
import { moveTool } from './move';
import { readTool } from './read';
import { setPropertiesTool } from './set-properties';
import { writeTool } from './write';

export const fileTools = ({ vault, media }: { vault: Vault; media: Media }): Tool[] => [
  readTool(vault, media),
  listTool(vault),
  grepTool(vault),
  ...[writeTool, editTool, setPropertiesTool, moveTool, deleteTool].map((tool) => plansEdits(vault, tool)),
];
