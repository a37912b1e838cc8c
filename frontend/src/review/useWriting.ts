import { useEffect, useEffectEvent, useState } from "react";

import { api, hasStatus } from "../api/client";
import { at, change, type Review, type Written } from "./queries";

const PAUSE_MS = 400;
const RETRY_MS = 3000;

export type Field = keyof Written;

interface Edit {
  value: Written[Field];
  /** What the server may hold without anyone else's doing: what was there first, and all that was sent since. */
  known: string[];
  /** The revision that saved it. */
  savedIn?: number;
}

/** The server trims texts. */
const plain = (value: Written[Field]) => JSON.stringify(typeof value === "string" ? value.trim() : value);

export type Writing = ReturnType<typeof useWriting>;

/** Saves the report's texts as they are typed. They wait through an expired login, and overwrite no colleague's. */
export function useWriting(id: number, review: Review) {
  const [edits, setEdits] = useState<Partial<Record<Field, Edit>>>({});
  const [sending, setSending] = useState(false);
  const [error, setError] = useState<unknown>();

  const stored = (field: Field) => plain(review.written[field]);
  const unsaved = (Object.entries(edits) as [Field, Edit][]).filter(([, edit]) => edit.savedIn === undefined);
  const conflicts = unsaved
    .filter(([field, { known, value }]) => ![...known, plain(value)].includes(stored(field)))
    .map(([field]) => field);

  const update = (field: Field, next: (edit: Edit) => Edit | undefined) =>
    setEdits((all) => {
      const { [field]: edit, ...others } = all;
      const changed = edit && next(edit);
      return changed ? { ...others, [field]: changed } : others;
    });

  function shown(field: Field): Edit | undefined {
    const edit = edits[field];
    const current = edit && ((edit.savedIn ?? Infinity) > review.revision || plain(edit.value) === stored(field));
    return current ? edit : undefined;
  }

  const save = useEffectEvent(async () => {
    const sent = unsaved.map(([field, { value }]) => [field, value] as const);
    for (const [field, value] of sent) update(field, (edit) => ({ ...edit, known: [...edit.known, plain(value)] }));
    setSending(true);
    try {
      const body = { ...Object.fromEntries(sent), revision: review.revision };
      const { revision } = await change(id, api.PATCH("/api/cases/{id}/review/", { ...at(id), body }));
      for (const [field, value] of sent)
        update(field, (edit) => (edit.value === value ? { ...edit, savedIn: revision } : edit));
      setError(undefined);
    } catch (failure) {
      setError(failure);
    }
    setSending(false);
  });

  const due = unsaved.length > 0 && !conflicts.length && !sending && !hasStatus(error, 400);
  useEffect(() => {
    if (!due) return;
    const timer = setTimeout(() => void save(), error ? RETRY_MS : PAUSE_MS);
    return () => clearTimeout(timer);
  }, [due, edits, error]);

  return {
    unsaved: unsaved.length > 0,
    error: unsaved.length > 0 ? error : undefined,
    conflicts,
    value: <F extends Field>(field: F) => (shown(field) ?? { value: review.written[field] }).value as Written[F],
    set<F extends Field>(field: F, value: Written[F]) {
      const known = shown(field)?.known ?? [stored(field)];
      setEdits((all) => ({ ...all, [field]: { value, known } }));
      if (hasStatus(error, 400)) setError(undefined);
    },
    keepMine: (field: Field) => update(field, (edit) => ({ ...edit, known: [stored(field)] })),
    takeTheirs: (field: Field) => update(field, () => undefined),
  };
}
