"""Made-up personal data, and a small library that holds it."""

import re

EMAIL, PHONE, CARD = "n.okonkwo@harbour.example", "+44 20 7946 0958", "4111 1111 1111 1111"
IBAN, SSN, IP, SECRET = "GB82WEST12345698765432", "536-90-4399", "203.0.113.77", "ghp_" + "a1B2c3D4e5" * 3
PLANTED = [EMAIL, PHONE, CARD, IBAN, SSN, IP, SECRET, "Ngozi", "Okonkwo", "Jane", "Doe", "Brien", "5550142"]

FILES = {
    "Ngozi Okonkwo.md": f"""# Ngozi Okonkwo

The harbour master is Ngozi Okonkwo. The harbour master's email is {EMAIL}.
The harbour master's phone is {PHONE}.

## Payroll of Ngozi Okonkwo {{#ngozi-okonkwo}}

Wages go to the account {IBAN}. The social security number is {SSN}. The fuel card is {CARD}.
""",
    "crane.md": f"""# Crane

The crane is run by Jane Doe for the Port Authority. It lifts 40 tonnes.
The crane's console is at {IP}, and its token is {SECRET}.

## Service

The Port Authority has the crane serviced by Jane Doe every March, as [her page](staff/jane-doe) says.
""",
    "staff.csv": "name,desk,phone,berth\nJane Doe,north,5550142001,3\nSean O'Brien,south,5550142002,7\n",
}


def leaked(*things):
    text = repr(things)
    return [
        each for each in PLANTED if re.search(rf"(?<![a-z]){re.escape(each)}(?![a-z])", text, re.IGNORECASE)
    ]


def use(tool, **arguments):
    return {"steps": [{"tool": tool, "arguments": arguments}]}
