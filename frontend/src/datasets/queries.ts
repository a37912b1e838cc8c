import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";

export type Dataset = Schemas["Dataset"];
export type Version = Schemas["VersionDetail"];
export type Import = Schemas["ImportDetail"];

const WHILE_BUSY_MS = 700;
const WHILE_OUTLINING_MS = 5000;
const ALL = { page_size: 500 };

export const at = (id: number) => ({ params: { path: { id } } });

export const datasetListQuery = queryOptions({
  queryKey: ["datasets", "list"],
  queryFn: () => unwrap(api.GET("/api/datasets/", { params: { query: ALL } })),
});

export const tagsQuery = queryOptions({
  queryKey: ["datasets", "tags"],
  queryFn: async () => (await unwrap(api.GET("/api/datasets/choices/"))).tags,
});

export const datasetQuery = (id: number) =>
  queryOptions({ queryKey: ["datasets", id], queryFn: () => unwrap(api.GET("/api/datasets/{id}/", at(id))) });

export const summaryQuery = (id: number) =>
  queryOptions({
    queryKey: ["datasets", id, "summary"],
    queryFn: () => unwrap(api.GET("/api/datasets/{id}/summary/", at(id))),
    refetchInterval: ({ state }) => !!(state.data?.waiting || state.data?.unread) && 3 * WHILE_OUTLINING_MS,
  });

export const duplicatesQuery = (id: number) =>
  queryOptions({
    queryKey: ["datasets", id, "duplicates"],
    queryFn: () => unwrap(api.GET("/api/datasets/{id}/duplicates/", at(id))),
    refetchInterval: ({ state }) => !!state.data?.busy && WHILE_BUSY_MS,
  });

export const versionListQuery = (dataset?: number) =>
  queryOptions({
    queryKey: ["datasets", "versions", dataset],
    queryFn: () => unwrap(api.GET("/api/versions/", { params: { query: { ...ALL, dataset } } })),
    refetchInterval: ({ state }) => !!state.data?.results.some(({ busy }) => busy) && WHILE_BUSY_MS,
  });

export const versionQuery = (id: number) =>
  queryOptions({
    queryKey: ["datasets", "version", id],
    queryFn: () => unwrap(api.GET("/api/versions/{id}/", at(id))),
    refetchInterval: ({ state: { data } }) =>
      !!data && [data, ...data.exports].some(({ busy }) => busy) && WHILE_BUSY_MS,
  });

export const importListQuery = (page = 1, size = ALL.page_size) =>
  queryOptions({
    queryKey: ["datasets", "imports", page, size],
    queryFn: () => unwrap(api.GET("/api/imports/", { params: { query: { page, page_size: size } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !!state.data?.results.some(({ busy }) => busy) && 2 * WHILE_BUSY_MS,
  });

export const importQuery = (id: number) =>
  queryOptions({
    queryKey: ["datasets", "import", id],
    queryFn: () => unwrap(api.GET("/api/imports/{id}/", at(id))),
    refetchInterval: ({ state: { data } }) =>
      data?.busy ? WHILE_BUSY_MS : !!data?.cells.waiting && WHILE_OUTLINING_MS,
  });

export const refreshDatasets = () => queries.invalidateQueries({ queryKey: ["datasets"] });
