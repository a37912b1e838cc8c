import { Badge, Button } from "@mantine/core";
import { IconAlertTriangle, IconInbox } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { folderQuery } from "./queries";

export function InboxButton() {
  const folder = useQuery(folderQuery).data;
  const troubled = folder?.enabled && folder.problem;
  return (
    <Button
      variant="default"
      component={Link}
      to="/inbox"
      title={troubled || "Images from the watched folder that have no case"}
      leftSection={troubled ? <IconAlertTriangle size={16} /> : <IconInbox size={16} />}
      rightSection={!!folder?.inbox_count && <Badge size="sm">{folder.inbox_count.toLocaleString()}</Badge>}
    >
      Inbox
    </Button>
  );
}
