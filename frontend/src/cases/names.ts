import type { Schemas } from "../api/client";
import { day } from "../shell/words";

export const SPECIMENS: Record<Schemas["SpecimenEnum"], string> = {
  blood: "Blood",
  bone_marrow: "Bone marrow",
  amniotic_fluid: "Amniotic fluid",
  chorionic_villi: "Chorionic villi",
  tissue: "Solid tissue",
  other: "Other",
};

export const SEXES: Record<Schemas["SexEnum"], string> = { unknown: "Not stated", female: "Female", male: "Male" };

export const URGENCIES: Record<Schemas["UrgencyEnum"], string> = { routine: "Routine", urgent: "Urgent", stat: "Stat" };

export const STAGES: Record<Schemas["StageEnum"], string> = {
  open: "In analysis",
  returned: "Returned",
  analysed: "Awaits check",
  checked: "Awaits signature",
  signed: "Signed",
};

export function describePatient({ name, birth_date }: Schemas["Patient"]): string {
  return (name || "a patient with no name") + (birth_date ? `, born ${day(birth_date)}` : "");
}
