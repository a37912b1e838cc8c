import { queryOptions, replaceEqualDeep, skipToken } from "@tanstack/react-query";

import { api, ApiError, unwrap } from "../api/client";
import { queries } from "../api/queries";
import type { Karyogram } from "./types";

queries.setQueryDefaults(["karyogram"], {
  // Answers to reads and to edits can overtake each other.
  structuralSharing: (shown, arrived) =>
    shown && (shown as Karyogram).stamp > (arrived as Karyogram).stamp ? shown : replaceEqualDeep(shown, arrived),
});

export function karyogramQuery(id: number | null) {
  return queryOptions({
    queryKey: ["karyogram", id],
    queryFn: id === null ? skipToken : () => loadKaryogram(id),
    // Long enough that a click does not ask again for what pointing at its link has just loaded.
    staleTime: 1000,
  });
}

export function bitmapQuery(url: string | undefined) {
  return queryOptions({
    queryKey: ["bitmap", url],
    queryFn: url === undefined ? skipToken : () => loadBitmap(url),
    staleTime: Infinity,
    gcTime: 10_000,
  });
}

/** Starts to load a cell that is about to be opened: its image and its chromosomes side by side. */
export function loadAhead({ id, image_url }: { id: number; image_url: string | null }): void {
  void queries.prefetchQuery(karyogramQuery(id));
  if (image_url) void queries.prefetchQuery(bitmapQuery(image_url));
}

async function loadKaryogram(id: number): Promise<Karyogram> {
  const karyogram = await unwrap(api.GET("/api/cells/{id}/karyogram/", { params: { path: { id } } }));
  // Now, so that the image loads while the screen is being built.
  void queries.prefetchQuery(bitmapQuery(karyogram.image.url));
  return karyogram as Karyogram;
}

async function loadBitmap(url: string): Promise<ImageBitmap> {
  const response = await fetch(url);
  if (!response.ok) throw new ApiError(response.status, "The image cannot be loaded.");
  return createImageBitmap(await response.blob());
}
