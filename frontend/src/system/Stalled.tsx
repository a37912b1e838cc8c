import { Alert } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { api, unwrap } from "../api/client";

const ASK_EVERY_MS = 30_000;

/** Without this, work that waits for a stopped worker looks like work that is about to begin. */
export function Stalled() {
  const { data } = useQuery({
    queryKey: ["stalled"],
    queryFn: () => unwrap(api.GET("/api/stalled/")),
    refetchInterval: ASK_EVERY_MS,
  });
  if (!data?.queues.length) return null;
  return (
    <Alert color="orange" icon={<IconAlertTriangle size={18} />} p="xs" mb="md">
      Work is waiting, because no {data.queues.join(" or ")} worker is running. Nothing is lost. Tell whoever runs this
      server.
    </Alert>
  );
}
