import { Anchor, Button, Group, Indicator, NativeSelect, Popover, Stack, Text, TextInput } from "@mantine/core";
import { IconMessage } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { memo, type ReactNode, useState } from "react";
import { Link } from "react-router";

import { useCanWrite } from "../account/me";
import { api } from "../api/client";
import { Problem } from "../shell/Problem";
import { moment } from "../shell/words";
import { Panel } from "./parts";
import { at, change, commentsQuery, type Review } from "./queries";
import type { Desk } from "./ReviewPage";

export function Comments({ id, review: { comments, cells, stage } }: Desk) {
  const writable = useCanWrite() && stage !== "signed";
  const [chosen, setChosen] = useState<number>();
  const cell = chosen ?? cells[0]?.id;
  if (!comments.length && !(writable && cell)) return null;
  return (
    <Panel title="Comments on cells">
      <Thread id={id} comments={comments} writable={writable} linked />
      {writable && cell && (
        <NewComment id={id} cell={cell}>
          <NativeSelect
            aria-label="Cell to comment on"
            size="xs"
            data={cells.map(({ id, number }) => ({ value: String(id), label: `Cell ${number}` }))}
            value={cell}
            onChange={({ target }) => setChosen(Number(target.value))}
          />
        </NewComment>
      )}
    </Panel>
  );
}

/** In the header of the cell screen: the open cell's comments. */
export const CellComments = memo(function CellComments(props: { caseId: number; cell: number; writable: boolean }) {
  const { caseId, cell, writable } = props;
  const { data = [] } = useQuery({ ...commentsQuery(caseId), staleTime: 10_000 });
  const comments = data.filter((comment) => comment.cell === cell);
  const open = comments.filter(({ answer }) => !answer).length;
  if (!writable && !comments.length) return null;
  return (
    <Popover width={340} shadow="md" trapFocus>
      <Indicator disabled={!open} label={open} size={15} offset={5} color="orange.9" zIndex={1}>
        <Popover.Target>
          <button type="button" className="cell-button" aria-label="Comments" title="Comments">
            <IconMessage size={18} stroke={1.7} />
          </button>
        </Popover.Target>
      </Indicator>
      <Popover.Dropdown>
        <Stack gap="xs">
          <Thread id={caseId} comments={comments} writable={writable} />
          {writable && <NewComment id={caseId} cell={cell} />}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
});

function Thread(props: { id: number; comments: Review["comments"]; writable: boolean; linked?: boolean }) {
  const { id, comments, writable, linked } = props;
  if (!comments.length) return null;
  return (
    <ul className="review-log">
      {comments.map((comment) => (
        <li key={comment.id}>
          {linked && comment.cell && (
            <Anchor component={Link} to={`/cells/${comment.cell}`} inherit fw={600} mr={6}>
              Cell {comment.cell_number}
            </Anchor>
          )}
          {!comment.cell && <b>Former cell {comment.cell_number} </b>}
          {comment.text}
          <small>
            <bdi>{comment.by}</bdi> · {moment(comment.at)}
          </small>
          {comment.answer && (
            <q>
              {comment.answer} <small>{comment.answered_by}</small>
            </q>
          )}
          {!comment.answer && writable && (
            <Line
              name="Answer"
              placeholder="What you did about it"
              send={(text) =>
                change(
                  id,
                  api.POST("/api/cases/{id}/review/answer/", { ...at(id), body: { comment: comment.id, text } }),
                )
              }
            />
          )}
        </li>
      ))}
    </ul>
  );
}

function NewComment({ id, cell, children }: { id: number; cell: number; children?: ReactNode }) {
  const send = (text: string) =>
    change(id, api.POST("/api/cases/{id}/review/comment/", { ...at(id), body: { cell, text } }));
  return (
    <Line name="Comment" placeholder="What to look at again" send={send}>
      {children}
    </Line>
  );
}

interface LineProps {
  name: string;
  placeholder: string;
  send: (text: string) => Promise<unknown>;
  children?: ReactNode;
}

function Line({ name, placeholder, send, children }: LineProps) {
  const [text, setText] = useState("");
  const sending = useMutation({ mutationFn: send, onSuccess: () => setText("") });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        sending.mutate(text);
      }}
    >
      <Group gap={6} mt={4} wrap="nowrap">
        {children}
        <TextInput
          size="xs"
          flex={1}
          aria-label={name}
          placeholder={placeholder}
          maxLength={2000}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <Button type="submit" size="xs" px="xs" variant="default" disabled={!text.trim()} loading={sending.isPending}>
          {name}
        </Button>
      </Group>
      {sending.error && (
        <Text component="div" mt={6}>
          <Problem error={sending.error} />
        </Text>
      )}
    </form>
  );
}
