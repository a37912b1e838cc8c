import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { api, type Schemas, unwrap } from "../api/client";
import { queries } from "../api/queries";
import type { paths } from "../api/schema";

export type Case = Schemas["Case"];
export type Cell = Schemas["Cell"];
export type CaseFilters = NonNullable<paths["/api/cases/"]["get"]["parameters"]["query"]>;

export const PAGE_SIZE = 50;
const WHILE_BUSY_MS = 1000;
/** Someone may be waiting for this one cell, which takes under a second. */
const LAST_CELL_MS = 250;
/** Colleagues and the watched folder add cases and cells too. */
const OTHERWISE_MS = 15_000;

const isBusy = (found: Case) => found.preparing || found.pending_count > 0;

const listCases = (filters: CaseFilters) =>
  unwrap(api.GET("/api/cases/", { params: { query: { page_size: PAGE_SIZE, ...filters } } }));

export const caseListQuery = (filters: CaseFilters) =>
  queryOptions({
    queryKey: ["cases", "list", filters],
    queryFn: () => listCases(filters),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data?.results.some(isBusy) ? WHILE_BUSY_MS : OTHERWISE_MS),
  });

export const patientCasesQuery = (patient: number) =>
  queryOptions({ queryKey: ["cases", "of", patient], queryFn: () => listCases({ patient, origin: "any" }) });

export const caseByAccession = (accession: string) =>
  queryOptions({
    queryKey: ["cases", "named", accession],
    queryFn: async () => (await listCases({ accession, origin: "any" })).results[0] ?? null,
  });

export const assigneesQuery = queryOptions({
  queryKey: ["assignees"],
  queryFn: () => unwrap(api.GET("/api/assignees/")),
});

/** A case with its cells. The cells are read second, so that they are complete once the case is no longer busy. */
export const caseQuery = (id: number) =>
  queryOptions({
    queryKey: ["cases", id],
    queryFn: async () => {
      const params = { path: { id } };
      const found = await unwrap(api.GET("/api/cases/{id}/", { params }));
      return { ...found, cells: await unwrap(api.GET("/api/cases/{id}/cells/", { params })) };
    },
    refetchInterval: ({ state: { data } }) =>
      !!data && (data.pending_count === 1 ? LAST_CELL_MS : isBusy(data) ? WHILE_BUSY_MS : OTHERWISE_MS),
  });

export const refreshCases = () => queries.invalidateQueries({ queryKey: ["cases"] });
