import { Button, Checkbox, Group, Menu, Textarea, TextInput } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";

import { Status } from "../shell/Status";
import { Panel } from "./parts";
import { reportingQuery } from "./queries";
import type { Desk } from "./ReviewPage";
import { useUsual } from "./useUsual";

const NO_GROWTH = "The culture gave no metaphases that could be analysed.";

export function Texts(desk: Desk) {
  const { writing, editable } = desk;
  const stock = useQuery(reportingQuery).data?.stock_texts ?? [];
  const field = (name: "interpretation" | "failure", maxLength: number) => ({
    maxLength,
    readOnly: !editable,
    value: writing.value(name),
    onChange: ({ target }: { target: { value: string } }) => writing.set(name, target.value),
  });
  const method = useUsual(desk, "method");
  const bandLevel = useUsual(desk, "band_level");
  const limitations = useUsual(desk, "limitations");
  const failed = !!writing.value("failure");
  const add = (text: string) => writing.set("interpretation", `${writing.value("interpretation")} ${text}`.trim());
  return (
    <Panel
      title="Report"
      beside={
        editable && (
          <>
            <span role="status" aria-label="Saving">
              {writing.unsaved ? <Status tone="waiting">Saving</Status> : <Status tone="good">Saved</Status>}
            </span>
            <Menu position="bottom-end" width={420}>
              <Menu.Target>
                <Button
                  size="compact-sm"
                  variant="default"
                  disabled={!stock.length}
                  rightSection={<IconChevronDown size={14} />}
                >
                  Stock text
                </Button>
              </Menu.Target>
              <Menu.Dropdown mah={360} style={{ overflowY: "auto" }}>
                {stock.map(({ name, text }, index) => (
                  <Menu.Item key={index} onClick={() => add(text)}>
                    <b>{name}</b> <span className="review-stock">{text}</span>
                  </Menu.Item>
                ))}
              </Menu.Dropdown>
            </Menu>
          </>
        )
      }
    >
      <Textarea label="Interpretation" autosize minRows={3} {...field("interpretation", 20_000)} />
      {!failed && (
        <>
          <Group align="start" wrap="nowrap">
            <TextInput label="Method" flex={1} maxLength={500} {...method} />
            <TextInput label="Band level" w={140} placeholder="Such as 550" maxLength={20} {...bandLevel} />
          </Group>
          <Textarea label="Limitations" autosize maxLength={20_000} {...limitations} />
        </>
      )}
      {(editable || failed) && (
        <Checkbox
          mt={4}
          label="The culture failed, and there is no result"
          disabled={!editable}
          checked={failed}
          onChange={({ target }) => writing.set("failure", target.checked ? NO_GROWTH : "")}
        />
      )}
      {failed && (
        <Textarea
          label="Cause of the failure"
          autosize
          {...field("failure", 2000)}
          onChange={({ target }) => writing.set("failure", target.value || " ")}
        />
      )}
    </Panel>
  );
}
