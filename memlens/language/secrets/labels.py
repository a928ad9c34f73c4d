"""The words that say a value is secret. Each pattern is valid RE2, and is used without case."""

_LOCKED = (
    "door|gate|alarm|garage|safe|lock|lock ?box|key ?(?:box|safe|pad)|padlock|locker|entry|entrance"
    "|building|buzzer|voicemail|wi-?fi|sim"
)
_PROVING = (
    "access|security|recovery|backup|verification|authenticat(?:ion|or)|2fa|mfa|one-time|login"
    "|unlock|disarm|secret|pin|otp|sms|activation"
)
ENGLISH_PASSWORD = (
    "pass[ _-]?(?:word|phrase|code)|passwd|pswd|(?:seed|recovery|secret|backup)[ _-]"
    "(?:phrase|words?)|(?:security|secret)[ _-]answer|(?:wi-?fi|wlan|wpa2?|network|pre-?shared)"
    "[ _-]?key"
)
OTHER_PASSWORD = (
    "passwor?t|passwörter|kennwort|contraseña|contrasena|clave de(?:l| acceso)|clave wi-?fi"
    "|mots? de passe|senha|palavra-passe|parola d['’](?:ordine|accesso)|wachtwoord|lösenord"
    "|passord|adgangskode|kodeord|salasana|hasło|haslo|heslo|jelszó|jelszav|şifre|sifre|lozinka"
    "|mật khẩu|kata sandi|парол[ья]|κωδικός(?: πρόσβασης)?|סיסמ[הא]|كلمة (?:ال)?(?:مرور|سر)"
    "|رمز عبور|पासवर्ड"
)
# No space need follow these.
UNSPACED_PASSWORD = (
    "密码|密碼|口令|授权码|パスワード|暗証番号|合言葉|비밀번호|비번|패스워드|암호|รหัสผ่าน"
)
CODE = (
    f"(?:{_LOCKED}|{_PROVING})[ _-]?(?:code|combination|combo)"
    rf"|(?:code|combination|combo) (?:for|to|of|on) (?:[\w'’]+ ){{0,3}}(?:{_LOCKED})\b"
    "|(?:tür|zugangs|alarm|sicherheits|deur|toegangs|port|dør|digi)-?[ck]ode?|geheimzahl"
    "|code (?:wi-?fi|d['’]accès|d['’]entrée|secret|de la porte|du portail)"
    "|c[óo]digo (?:de (?:acceso|acesso|seguridad|la puerta|la alarma)|da porta|del portal)"
    "|код (?:от|доступа|домофона)"
)
NAMED_KEY = (
    "(?:api|access|secret|private|licen[cs]e|consumer|encryption|recovery|signing|master|account)"
    "[ _-]?key|(?:client|app|api|jwt|webhook|shared|totp|2fa|signing|session)[ _-]?secret"
    "|(?:api|auth|access|bot|refresh|bearer)[ _-]?token|_secret"
)
# Each of these is also part of other words, or has other meanings.
SHORT_PASSWORD = "pwd?|p/w|psk|mdp|pass|clave|parola|mnemonic"
NUMBER = (
    "pin(?: number)?|puk|cv[vc]2?|t?otp|combination|combo|keypad"
    "|(?:unlock|open|disarm)(?:s|ed)? with(?: the)?(?: code)?"
)
KEY = "secret|token|(?-i:_KEY)|密钥|令牌|トークン|토큰|API ?(?:キー|키)"
LOGIN = (
    "log[ -]?[io]n|sign[ -]?in|credential|cred(?:s|\\b)|zugangsdaten|anmeldedaten"
    "|identifiant|credenciale|credenciai|логин|账号|帐号"
)

PASSWORD = f"{ENGLISH_PASSWORD}|{OTHER_PASSWORD}|{UNSPACED_PASSWORD}"
# After one of these, even a plain word is the secret.
SURE = f"{PASSWORD}|{CODE}|{NAMED_KEY}"
# Python only: a password manager's name is no label.
NOT_A_PRODUCT = r"(?<!\b1)(?<!\bone)"
# They start what a secret is for: "the password for the shop".
FOR = (
    "for|to|of|on|at|in|für|fürs|vom|von|zum|zur|des|de|del|della|du|pour|para|per|do|da|dla|van"
    "|voor|till|til|för|от|для|к|на"
)
