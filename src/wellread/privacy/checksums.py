"""The check digits that tell a real number from one that only looks like it."""


def passes_luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits)))
    return sum(doubled) % 10 == 0


def is_iban(compact: str) -> bool:
    return int("".join(str(int(each, 36)) for each in compact[4:] + compact[:4])) % 97 == 1


def is_spanish_id(compact: str) -> bool:
    """A DNI, or a foreigner's NIE."""
    number = compact[:-1].translate(str.maketrans("XYZ", "012"))
    return "TRWAGMYFPDXBNJZSQVHLCKE"[int(number) % 23] == compact[-1]


def is_brazilian_cpf(digits: str) -> bool:
    return all(
        sum(int(digit) * (length + 1 - at) for at, digit in enumerate(digits[:length])) * 10 % 11 % 10
        == int(digits[length])
        for length in (9, 10)
    )


def is_chinese_id(compact: str) -> bool:
    values = (10 if each == "X" else int(each) for each in reversed(compact))
    return sum(value * 2**at for at, value in enumerate(values)) % 11 == 1


def is_french_nir(digits: str) -> bool:
    return 97 - int(digits[:13]) % 97 == int(digits[13:])
