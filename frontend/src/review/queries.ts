import { queryOptions } from "@tanstack/react-query";

import { api, hasStatus, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";

export type Review = Schemas["Review"];
export type Written = Review["written"];
export type Reporting = Schemas["Reporting"];
export type Profile = Schemas["CountingProfile"];

export const at = (id: number) => ({ params: { path: { id } } });

export const reviewQuery = (id: number) =>
  queryOptions({
    queryKey: ["cases", id, "review"],
    queryFn: () => unwrap(api.GET("/api/cases/{id}/review/", at(id))),
    refetchInterval: 30_000,
  });

export const commentsQuery = (id: number) =>
  queryOptions({
    queryKey: ["cases", id, "comments"],
    queryFn: () => unwrap(api.GET("/api/cases/{id}/comments/", at(id))),
  });

export const profilesQuery = queryOptions({ queryKey: ["profiles"], queryFn: () => unwrap(api.GET("/api/profiles/")) });

export const reportingQuery = queryOptions({
  queryKey: ["reporting"],
  queryFn: () => unwrap(api.GET("/api/reporting/")),
});

/** Makes a call that answers with the review, and shows that answer. After a conflict it shows what is stored. */
export async function change(id: number, call: Parameters<typeof unwrap<Review>>[0]): Promise<Review> {
  const { queryKey } = reviewQuery(id);
  try {
    const review = await unwrap(call);
    await queries.cancelQueries({ queryKey });
    const before = queries.getQueryData(queryKey);
    queries.setQueryData(queryKey, review);
    queries.setQueryData(commentsQuery(id).queryKey, review.comments);
    if (review.stage !== before?.stage) refreshBeside(id);
    return review;
  } catch (error) {
    if (hasStatus(error, 409)) await queries.invalidateQueries({ queryKey: ["cases", id] });
    throw error;
  }
}

/** All else that shows the case's stage. */
function refreshBeside(id: number) {
  void queries.invalidateQueries({
    queryKey: ["cases"],
    predicate: ({ queryKey }) => queryKey[1] !== id || queryKey[2] !== "review",
  });
}
