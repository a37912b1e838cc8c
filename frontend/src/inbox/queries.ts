import { keepPreviousData, queryOptions } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";
import { PAGE_SIZE } from "../cases/queries";

export const LOOK_MS = 5000;

export const folderQuery = queryOptions({
  queryKey: ["cases", "folder"],
  queryFn: () => unwrap(api.GET("/api/watched-folder/")),
  refetchInterval: ({ state }) => !!state.data?.enabled && LOOK_MS,
});

export const inboxQuery = (page: number) =>
  queryOptions({
    queryKey: ["cases", "inbox", page],
    queryFn: () => unwrap(api.GET("/api/inbox/", { params: { query: { page, page_size: PAGE_SIZE } } })),
    placeholderData: keepPreviousData,
    refetchInterval: LOOK_MS,
  });
