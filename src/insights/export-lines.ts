import { wireToJson } from '../otlp/json/wire-to-json.ts';
import { RequestBuilder } from '../otlp/protobuf/request-builder.ts';
import { REQUESTS } from '../otlp/protobuf/schema.ts';
import { WireReader } from '../otlp/protobuf/wire-reader.ts';
import { recordTime } from '../sources/record-name.ts';
import { eachRecord } from '../store/chunk-entries.ts';
import type { Range, StoreReader } from '../store/contract.ts';

/** The archived records of a range, as OTLP JSON requests. */
export async function* exportLines(store: StoreReader, range: Range): AsyncGenerator<string> {
  for await (const { signal, request } of store.archive(range)) {
    const builder = new RequestBuilder();
    let records = 0;
    eachRecord(signal, request, (record) => {
      const time = recordTime(record);
      if (time < range.from || time >= range.to) return;
      builder.add(record.source, record.bytes);
      records++;
    });
    if (records > 0) yield JSON.stringify(wireToJson(REQUESTS[signal], new WireReader(builder.finish())));
  }
}
