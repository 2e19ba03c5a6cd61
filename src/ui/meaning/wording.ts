import { describeError } from '../../i18n/errors';
import { meaningText } from '../../i18n/meaning';
import { nameOf } from '../../paths';
import type { MeaningStatus } from '../../search/meaning/meaning';
import { MODEL_BYTES, MODEL_NAME } from '../../search/meaning/model/files';
import { formatCount } from '../base/format';

const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

export const describeDownload = (): string =>
  meaningText.download({ model: nameOf(MODEL_NAME), size: megabytes(MODEL_BYTES) });

export function describeStatus(status: MeaningStatus): string {
  if (status.state === 'failed') {
    const { detail, wrongFile: path } = status;
    return meaningText.failed({
      detail: path ? meaningText.wrongFile({ path, model: MODEL_NAME }) : describeError(detail),
    });
  }
  if (!('total' in status)) return status.state === 'starting' ? meaningText.starting() : '';
  const format = status.state === 'downloading' ? megabytes : formatCount;
  return meaningText[status.state]({ indexed: format(status.indexed), total: format(status.total) });
}
