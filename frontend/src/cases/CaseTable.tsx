import { Anchor, Group, Table, Text } from "@mantine/core";
import { Link, useNavigate } from "react-router";

import { List } from "../shell/List";
import { day } from "../shell/words";
import { CaseStatus, Due, OriginBadge, UrgencyMark } from "./CaseStatus";
import { SPECIMENS } from "./names";
import type { Case } from "./queries";

export function CaseLink({ id, children }: { id: number; children: string }) {
  return (
    <Anchor component={Link} to={`/cases/${id}`} inherit fw={600} onClick={(event) => event.stopPropagation()}>
      {children}
    </Anchor>
  );
}

export function CaseTable({ cases }: { cases: Case[] }) {
  const navigate = useNavigate();
  return (
    <List lastIsOptional columns={["Accession", "Patient", "Specimen", "Urgency", "Due", "Cells", "State", "Assignee"]}>
      {cases.map((found) => {
        const { name, identifier, birth_date } = found.patient;
        return (
          <Table.Tr key={found.id} style={{ cursor: "pointer" }} onClick={() => void navigate(`/cases/${found.id}`)}>
            <Table.Td className="wraps">
              <Group gap="xs">
                <CaseLink id={found.id}>{found.accession}</CaseLink>
                <OriginBadge of={found} />
              </Group>
            </Table.Td>
            <Table.Td className="wraps">
              <Group gap="0 10px" align="baseline">
                {name && <bdi>{name}</bdi>}
                <Text span size="xs" c="dimmed">
                  {[identifier, birth_date && day(birth_date)].filter(Boolean).join(" · ")}
                </Text>
              </Group>
            </Table.Td>
            <Table.Td>{SPECIMENS[found.specimen]}</Table.Td>
            <Table.Td>
              <UrgencyMark of={found} />
            </Table.Td>
            <Table.Td>
              <Due of={found} />
            </Table.Td>
            <Table.Td>{found.cell_count}</Table.Td>
            <Table.Td w={{ lg: 200 }}>
              <CaseStatus of={found} />
            </Table.Td>
            <Table.Td className="wraps">{found.assignee_name}</Table.Td>
          </Table.Tr>
        );
      })}
    </List>
  );
}
