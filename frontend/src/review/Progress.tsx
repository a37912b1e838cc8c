import { Anchor, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { IconFileCheck } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";

import { Status } from "../shell/Status";
import { counted } from "../shell/words";
import { Goals, Notation, Remarks } from "./parts";
import { reviewQuery } from "./queries";

/** Above a case's gallery: how far it is with its profile, and what its cells say so far. */
export function Progress({ caseId }: { caseId: number }) {
  const { data: review } = useQuery(reviewQuery(caseId));
  if (!review) return <Paper withBorder h={56} />;
  const unanswered = review.comments.filter(({ answer }) => !answer).length;
  const page = `/cases/${caseId}/review`;
  return (
    <Paper withBorder px="md" py={8} mih={56}>
      <Group gap="xl" style={{ rowGap: 8 }}>
        <Stack gap={0}>
          <Text size="xs" c="dimmed">
            Profile
          </Text>
          <Text size="sm">{review.profile.name}</Text>
        </Stack>
        <Goals goals={review.goals} />
        {review.result && (
          <Stack gap={0}>
            <Text size="xs" c="dimmed">
              {review.stage === "signed" ? "Signed result" : "Result so far"}
            </Text>
            <Text size="sm" fw={600}>
              <Notation>{review.result}</Notation>
            </Text>
          </Stack>
        )}
        {unanswered > 0 && (
          <Anchor component={Link} to={page} size="sm">
            <Status tone="warning">{counted(unanswered, "comment")} to answer</Status>
          </Anchor>
        )}
        <Button component={Link} to={page} ml="auto" variant="default" leftSection={<IconFileCheck size={16} />}>
          Review and report
        </Button>
      </Group>
      <Remarks tone="warning" label="Concerns" items={review.concerns} />
    </Paper>
  );
}
