import { api, unwrap } from "../api/client";
import { at } from "../datasets/queries";

const BYTES_A_REQUEST = 16_000_000;

/** The options of a multipart request. The generated types take a file for a string. */
export function asForm<Fields extends { file: File }>({ file, ...fields }: Fields) {
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries(fields)) form.append(name, String(value));
  return { body: { file: "", ...fields }, bodySerializer: () => form };
}

/** Upload an exported model in pieces. If that fails, nothing is left behind. */
export async function sendModel(whole: File, onSent: (share: number) => void) {
  const piece = (offset: number) => ({
    file: new File([whole.slice(offset, offset + BYTES_A_REQUEST)], whole.name),
    more: offset + BYTES_A_REQUEST < whole.size,
  });
  const { id } = await unwrap(api.POST("/api/models/import/", asForm(piece(0))));
  try {
    for (let offset = BYTES_A_REQUEST; offset < whole.size; offset += BYTES_A_REQUEST) {
      onSent(offset / whole.size);
      await unwrap(api.POST("/api/models/{id}/pieces/", { ...at(id), ...asForm({ ...piece(offset), offset }) }));
    }
  } catch (error) {
    await api.DELETE("/api/models/{id}/", at(id));
    throw error;
  }
}
