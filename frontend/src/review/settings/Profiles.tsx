import { Button, Group, Modal, Stack, Table, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "../../api/client";
import { SPECIMENS } from "../../cases/names";
import { Confirm } from "../../shell/Confirm";
import { List } from "../../shell/List";
import { Pending } from "../../shell/Pending";
import { RULES } from "../names";
import { at, type Profile, profilesQuery } from "../queries";
import { ProfileForm } from "./ProfileForm";

const listed = (...parts: (string | number | false)[]) => parts.filter(Boolean).join(", ");

export function Profiles() {
  const query = useQuery(profilesQuery);
  const [dialog, setDialog] = useState<{ profile?: Profile; deleting?: boolean }>();
  const close = () => setDialog(undefined);
  if (!query.data) return <Pending query={query} />;
  const doomed = dialog?.deleting && dialog.profile;
  const button = (label: string, profile: Profile, deleting = false) => (
    <Button
      size="compact-sm"
      variant="subtle"
      aria-label={`${label} ${profile.name}`}
      onClick={() => setDialog({ profile, deleting })}
    >
      {label}
    </Button>
  );
  return (
    <Stack>
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          Check these against your own guidelines. A change applies to cases that are not yet marked as analysed.
        </Text>
        <Button leftSection={<IconPlus size={16} />} onClick={() => setDialog({})}>
          New profile
        </Button>
      </Group>
      <List columns={["Profile", "Usual for", "Rule", "Count", "Analyse", "Karyograms", ""]}>
        {query.data.map((profile) => (
          <Table.Tr key={profile.id}>
            <Table.Td fw={600} className="wraps">
              {profile.name}
            </Table.Td>
            <Table.Td>{listed(...profile.specimens.map((specimen) => SPECIMENS[specimen]))}</Table.Td>
            <Table.Td>{RULES[profile.rule]}</Table.Td>
            <Table.Td>
              {listed(
                profile.count,
                profile.colonies && `${profile.colonies} colonies`,
                profile.cultures && `${profile.cultures} cultures`,
              )}
            </Table.Td>
            <Table.Td>{profile.analyse}</Table.Td>
            <Table.Td>
              {listed(
                String(profile.karyotype),
                profile.of_stemline && `${profile.of_stemline} of the first line`,
                profile.of_other_lines && `${profile.of_other_lines} of each other`,
              )}
            </Table.Td>
            <Table.Td ta="right" style={{ whiteSpace: "nowrap" }}>
              {button("Edit", profile)}
              {button("Delete", profile, true)}
            </Table.Td>
          </Table.Tr>
        ))}
      </List>
      {doomed && (
        <Confirm
          title={`Delete ${doomed.name}?`}
          action="Delete"
          run={() => unwrap(api.DELETE("/api/profiles/{id}/", at(doomed.id))).then(() => query.refetch())}
          onClose={close}
        >
          Signed cases keep the rules that they were signed with.
        </Confirm>
      )}
      {dialog && !doomed && (
        <Modal
          opened
          onClose={close}
          title={dialog.profile ? "Edit profile" : "New profile"}
          size="lg"
          closeOnClickOutside={false}
        >
          <ProfileForm profile={dialog.profile} onClose={close} />
        </Modal>
      )}
    </Stack>
  );
}
