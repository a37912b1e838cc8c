import { Button, Group, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { api, unwrap } from "../api/client";
import { Section } from "../datasets/parts";
import { at } from "../datasets/queries";
import { Confirm } from "../shell/Confirm";
import { moment } from "../shell/words";
import { ModelLink } from "../training/parts";
import { liveQuery, refreshModels } from "./queries";

/** The live model, and the promotions that led to it. */
export function Live({ canChange }: { canChange: boolean }) {
  const { data } = useQuery(liveQuery);
  const [asking, setAsking] = useState(false);
  if (!data) return null;

  const { model, before, promotions } = data;
  const rollBack = () => unwrap(api.POST("/api/models/{id}/rollback/", at(model.id))).finally(() => void refreshModels());
  return (
    <Section title="Live model">
      <Group justify="space-between">
        <Text size="sm" className="wraps">
          New cells are analysed by <ModelLink of={model} />. Each cell keeps the name of the model that analysed it.
        </Text>
        {canChange && before && (
          <Button variant="default" onClick={() => setAsking(true)}>
            Roll back
          </Button>
        )}
      </Group>
      {promotions.length > 0 && (
        <Table.ScrollContainer minWidth={200} maxHeight={180}>
          <Table verticalSpacing={4} aria-label="Promotions">
            <Table.Tbody>
              {promotions.map((each) => (
                <Table.Tr key={each.id}>
                  <Table.Td c="dimmed">{moment(each.created_at)}</Table.Td>
                  <Table.Td className="lines">
                    {each.by} promoted {each.model ? <ModelLink of={each.model} /> : "the bundled model"}
                    {each.concerns.length > 0 && `, having been told:\n${each.concerns.join("\n")}`}
                  </Table.Td>
                  <Table.Td c="dimmed">{each.withdrawn_at && `Rolled back ${moment(each.withdrawn_at)}`}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Table.ScrollContainer>
      )}
      {asking && (
        <Confirm title="Roll back?" action="Roll back" run={rollBack} onClose={() => setAsking(false)}>
          “{before?.name}” will analyse new cells again, in place of “{model.name}”. Cells that are already analysed
          stay as they are.
        </Confirm>
      )}
    </Section>
  );
}
