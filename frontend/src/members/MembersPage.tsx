import { Button, Modal, Table } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { useMe } from "../account/me";
import { api, type Schemas, unwrap } from "../api/client";
import { List } from "../shell/List";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Status } from "../shell/Status";
import { moment } from "../shell/words";
import { MemberForm } from "./MemberForm";
import { ROLES } from "./roles";

export function MembersPage() {
  const me = useMe();
  const members = useQuery({ queryKey: ["members"], queryFn: () => unwrap(api.GET("/api/members/")) });
  const [dialog, setDialog] = useState<{ member?: Schemas["Member"] }>();
  const close = () => setDialog(undefined);
  if (!members.data || me.role !== "admin") return <Pending query={members} />;
  return (
    <Page
      title="Members"
      actions={
        <Button leftSection={<IconPlus size={16} />} onClick={() => setDialog({})}>
          New member
        </Button>
      }
    >
      <List columns={["Name", "Username", "Role", "Grants", "Account", "Two-factor", "Last sign-in", ""]}>
        {members.data.map((member) => (
          <Table.Tr key={member.id}>
            <Table.Td fw={600} className="wraps">
              {member.name}
            </Table.Td>
            <Table.Td className="wraps">{member.username}</Table.Td>
            <Table.Td>{ROLES[member.role].name}</Table.Td>
            <Table.Td>
              {[member.can_check && "Check", member.can_sign && "Sign"].filter(Boolean).join(", ") || "None"}
            </Table.Td>
            <Table.Td>
              {member.is_active ? <Status tone="good">Active</Status> : <Status tone="neutral">Deactivated</Status>}
            </Table.Td>
            <Table.Td>{member.two_factor ? "On" : "Off"}</Table.Td>
            <Table.Td c="dimmed">{member.last_login ? moment(member.last_login) : "Never"}</Table.Td>
            <Table.Td ta="right">
              <Button
                size="compact-sm"
                variant="subtle"
                aria-label={`Edit ${member.name}`}
                onClick={() => setDialog({ member })}
              >
                Edit
              </Button>
            </Table.Td>
          </Table.Tr>
        ))}
      </List>
      {dialog && (
        <Modal
          opened
          onClose={close}
          title={dialog.member ? "Edit member" : "New member"}
          size="lg"
          closeOnClickOutside={false}
        >
          <MemberForm member={dialog.member} onClose={close} />
        </Modal>
      )}
    </Page>
  );
}
