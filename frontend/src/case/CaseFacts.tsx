import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";

import { CaseStatus, Due, UrgencyMark } from "../cases/CaseStatus";
import { CaseLink } from "../cases/CaseTable";
import { SEXES, SPECIMENS } from "../cases/names";
import { type Case, patientCasesQuery } from "../cases/queries";
import { day } from "../shell/words";

export function CaseFacts({ of }: { of: Case }) {
  const { patient } = of;
  const facts = {
    Patient: patient.name,
    "Record number": patient.identifier,
    Born: patient.birth_date && day(patient.birth_date),
    "Stated sex": patient.sex !== "unknown" && SEXES[patient.sex],
    Specimen: SPECIMENS[of.specimen],
    Collected: of.collected_on && day(of.collected_on),
    Received: of.received_on && day(of.received_on),
    Urgency: of.urgency !== "routine" && <UrgencyMark of={of} />,
    Due: of.due_on && <Due of={of} />,
    Assignee: of.assignee_name,
    Referrer: of.referrer,
    Indication: of.indication,
  };
  return (
    <div className="case-facts">
      <dl className="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd className="wraps">{value}</dd>
              </div>
            ),
        )}
      </dl>
      <OtherCases of={of} />
    </div>
  );
}

function OtherCases({ of }: { of: Case }) {
  const others = useQuery(patientCasesQuery(of.patient.id)).data?.results.filter(({ id }) => id !== of.id);
  if (!others?.length) return null;
  return (
    <section className="other-cases" aria-label="Other cases of this patient">
      <Text size="xs" c="dimmed">
        Other cases of this patient
      </Text>
      <ul>
        {others.map((other) => (
          <li key={other.id}>
            <CaseLink id={other.id}>{other.accession}</CaseLink>
            <Text span inherit c="dimmed">
              {SPECIMENS[other.specimen]}, {day(other.collected_on ?? other.received_on ?? other.created_at)}
            </Text>
            {other.result ? <span className="wraps">{other.result}</span> : <CaseStatus of={other} />}
          </li>
        ))}
      </ul>
    </section>
  );
}
