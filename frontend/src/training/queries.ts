import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import { at } from "../datasets/queries";

export type Run = Schemas["RunDetail"];
export type Step = Schemas["RunStep"];
export type Class = Schemas["ClassEnum"];

const WHILE_RUNNING_MS = 1500;
export const RUNS_A_PAGE = 25;
export const CALLS_A_PAGE = 40;

export const isActive = ({ phase }: { phase: Schemas["PhaseEnum"] }) => phase === "waiting" || phase === "running";

export const runListQuery = (page: number) =>
  queryOptions({
    queryKey: ["runs", "list", page],
    queryFn: () => unwrap(api.GET("/api/runs/", { params: { query: { page, page_size: RUNS_A_PAGE } } })),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !!state.data?.results.some(isActive) && 2 * WHILE_RUNNING_MS,
  });

export const runQuery = (id: number) =>
  queryOptions({
    queryKey: ["runs", id],
    queryFn: () => unwrap(api.GET("/api/runs/{id}/", at(id))),
    refetchInterval: ({ state: { data } }) =>
      !!data && (isActive(data) || data.steps.some(({ phase }) => phase === "running")) && WHILE_RUNNING_MS,
  });

/** Fetched again whenever the step has moved on. */
export const curveQuery = (id: number, step: Step) =>
  queryOptions({
    queryKey: ["runs", id, "curve", step.id, step.share],
    queryFn: () => unwrap(api.GET("/api/runs/{id}/curve/", { params: { path: { id }, query: { step: step.id } } })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const callsQuery = (id: number, cell: { true: Class; predicted: Class }, page: number) =>
  queryOptions({
    queryKey: ["runs", id, "calls", cell, page],
    queryFn: () => {
      const query = { ...cell, page, page_size: CALLS_A_PAGE };
      return unwrap(api.GET("/api/runs/{id}/calls/", { params: { path: { id }, query } }));
    },
    placeholderData: keepPreviousData,
  });

export const recipesQuery = queryOptions({
  queryKey: ["recipes"],
  queryFn: () => unwrap(api.GET("/api/runs/recipes/")),
  staleTime: Infinity,
});

export const estimateQuery = (body: Schemas["RunPlanRequest"]) =>
  queryOptions({
    queryKey: ["estimate", body],
    queryFn: () => unwrap(api.POST("/api/runs/estimate/", { body })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

export const backbonesQuery = queryOptions({
  queryKey: ["runs", "backbones"],
  queryFn: async () => (await unwrap(api.GET("/api/backbones/", { params: { query: { page_size: 500 } } }))).results,
});

export const transformsQuery = (id: number, chromosome: Class, seed: number) =>
  queryOptions({
    queryKey: ["transforms", id, chromosome, seed],
    queryFn: () =>
      unwrap(api.GET("/api/versions/{id}/transforms/", { params: { path: { id }, query: { chromosome, seed } } })),
    staleTime: Infinity,
  });

export const refreshRuns = () => queries.invalidateQueries({ queryKey: ["runs"] });
