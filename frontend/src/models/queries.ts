import { queryOptions } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { at } from "../datasets/queries";

export type Model = Schemas["TrainedModel"];

const WHILE_BUSY_MS = 1500;
const whileBusy = (rows?: { busy: boolean }[]) => !!rows?.some(({ busy }) => busy) && WHILE_BUSY_MS;

export const modelListQuery = queryOptions({
  queryKey: ["models", "list"],
  queryFn: async () => (await unwrap(api.GET("/api/models/", { params: { query: { page_size: 500 } } }))).results,
  refetchInterval: ({ state }) => whileBusy(state.data),
});

export const liveQuery = queryOptions({
  queryKey: ["models", "live"],
  queryFn: () => unwrap(api.GET("/api/models/live/")),
});

export const modelQuery = (id: number) =>
  queryOptions({
    queryKey: ["models", id],
    queryFn: () => unwrap(api.GET("/api/models/{id}/", at(id))),
    refetchInterval: ({ state: { data } }) => whileBusy(data && [data]),
  });

export const comparisonsQuery = (id: number) =>
  queryOptions({
    queryKey: ["models", id, "comparisons"],
    queryFn: () => unwrap(api.GET("/api/models/{id}/comparisons/", at(id))),
    refetchInterval: ({ state }) => whileBusy(state.data),
  });

export const refreshModels = () => queries.invalidateQueries({ queryKey: ["models"] });
