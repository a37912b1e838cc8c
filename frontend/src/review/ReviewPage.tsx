import { Alert, Button, Group, Select, Stack } from "@mantine/core";
import { IconLayoutGrid } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useParams } from "react-router";

import { useCanWrite } from "../account/me";
import { hasStatus } from "../api/client";
import { CaseFacts } from "../case/CaseFacts";
import { CaseStatus, OriginBadge } from "../cases/CaseStatus";
import { caseQuery } from "../cases/queries";
import { NotFound } from "../shell/NotFound";
import { Page } from "../shell/Page";
import { Pending } from "../shell/Pending";
import { Comments } from "./Comments";
import { History, Reports } from "./History";
import { Goals, Panel } from "./parts";
import { profilesQuery, type Review, reviewQuery } from "./queries";
import { Result } from "./Result";
import { Saving } from "./Saving";
import { SignOff } from "./SignOff";
import { Tally } from "./Tally";
import { Texts } from "./Texts";
import { useWriting, type Writing } from "./useWriting";

/** What every panel of the page works on. */
export interface Desk {
  id: number;
  review: Review;
  writing: Writing;
  editable: boolean;
}

export function ReviewPage() {
  const id = Number(useParams().caseId);
  const query = useQuery(reviewQuery(id));
  const facts = useQuery(caseQuery(id));
  if (hasStatus(query.error, 404)) return <NotFound />;
  if (!query.data || !facts.data) return <Pending query={query.data ? facts : query} />;
  return (
    <Page
      title={facts.data.accession}
      beside={
        <Group gap="sm" fz="sm">
          <OriginBadge of={facts.data} />
          <CaseStatus of={facts.data} />
        </Group>
      }
      actions={
        <Button variant="default" component={Link} to={`/cases/${id}`} leftSection={<IconLayoutGrid size={16} />}>
          Cells
        </Button>
      }
    >
      <CaseFacts of={facts.data} />
      <Panels key={id} id={id} review={query.data} />
    </Page>
  );
}

function Panels({ id, review }: { id: number; review: Review }) {
  const writing = useWriting(id, review);
  const canWrite = useCanWrite();
  // The length of the history when its reader chose to edit a case that was handed in.
  const [unlockedAt, setUnlockedAt] = useState<number>();
  const guarded = ["analysed", "checked"].includes(review.stage) && unlockedAt !== review.history.length;
  const desk = { id, review, writing, editable: canWrite && review.stage !== "signed" && !guarded };
  return (
    <div className="review">
      <Stack gap="sm" miw={0}>
        <Saving review={review} writing={writing} />
        {guarded && canWrite && (
          <Alert color="gray" variant="default" px="md" py={6}>
            <Group justify="space-between">
              {review.stage === "checked"
                ? "This case is checked. Any edit voids the check."
                : "This case is marked as analysed. After any edit it must be marked again."}
              <Button size="compact-sm" variant="default" onClick={() => setUnlockedAt(review.history.length)}>
                Edit anyway
              </Button>
            </Group>
          </Alert>
        )}
        <Tally {...desk} />
        {!review.failure && <Result {...desk} />}
        <Texts {...desk} />
      </Stack>
      <Stack gap="sm" miw={0}>
        <SignOff {...desk} />
        <Reports {...desk} />
        <ProfileChoice {...desk} />
        <Comments {...desk} />
        <History {...desk} />
      </Stack>
    </div>
  );
}

function ProfileChoice({ review, writing, editable }: Desk) {
  const { data: profiles = [] } = useQuery(profilesQuery);
  const choices = [review.profile, ...profiles.filter(({ id }) => id !== review.profile.id)];
  return (
    <Panel
      title="Profile"
      beside={
        <Select
          aria-label="Profile of this case"
          size="xs"
          w={200}
          readOnly={!editable}
          allowDeselect={false}
          data={choices
            .map(({ id, name }) => ({ value: String(id), label: name }))
            .toSorted((a, b) => a.label.localeCompare(b.label))}
          value={String(writing.value("profile") ?? review.profile.id)}
          onChange={(value) => writing.set("profile", Number(value))}
        />
      }
    >
      <Goals goals={review.goals} />
    </Panel>
  );
}
