/** What each device tells the others through `data.json`. A record can only make them ask or withhold, never allow. */
import { isRecord } from '../platform/is-record';

const KINDS = ['addresses', 'planted', 'privateNotes'] as const;
export type RecordKind = (typeof KINDS)[number];

/** Items hold no spaces. */
export interface DeviceRecords {
  own(kind: RecordKind): string[];
  /** The same object until sync brings another `data.json`. */
  others(kind: RecordKind): ReadonlySet<string>;
  /** Replaces this device's items. It never fails: what the disk has no room for is written later. */
  publish(kind: RecordKind, items: Iterable<string>): Promise<void>;
  onChange: (listener: () => void) => () => void;
}

/** Only its device changes it, and counts `revision` up whenever it changes anything in `data.json`. */
export type DeviceRecord = { revision: number } & Partial<Record<RecordKind, string>>;
export type RecordsByDevice = Record<string, DeviceRecord>;

export const itemsIn = (record: DeviceRecord | undefined, kind: RecordKind): string[] =>
  record?.[kind]?.match(/\S+/g) ?? [];

const isDeviceRecord = (value: unknown): value is DeviceRecord =>
  isRecord(value) &&
  Number.isSafeInteger(value.revision) &&
  KINDS.every((kind) => value[kind] === undefined || typeof value[kind] === 'string');

/** The latest record of each device in these versions of `data.json`. */
export function recordsIn(...versions: unknown[]): RecordsByDevice {
  const latest = new Map<string, DeviceRecord>();
  for (const stored of versions)
    for (const [id, record] of Object.entries(isRecord(stored) && isRecord(stored.devices) ? stored.devices : {}))
      if (isDeviceRecord(record) && record.revision > (latest.get(id)?.revision ?? 0)) latest.set(id, record);
  return Object.fromEntries(latest);
}

/** Whether `stored` was written by a device that had not yet received all of `known`. */
export function isBehind(stored: unknown, known: unknown): boolean {
  const records = recordsIn(stored);
  return Object.entries(recordsIn(known)).some(([id, { revision }]) => revision > (records[id]?.revision ?? 0));
}
