import { lines } from './dice.mjs';

// Model-written. None of these commands runs.
export const POWERSHELL = {
  psFile: lines`README.md · .\package.json · src/cart.js · src\deep\tax.js · "docs/guide.md" · .env · /home/dev/shop/README.md · /home/dev/notes/todo.txt · ../library/index.js · src/*.js · docs/new.md`,
  psOne: lines`
    ‹Get-ChildItem|ls|dir|gci›‹| src| -Path web| . -Recurse -File| -Recurse -Filter *.js| -Force| -Name› · ‹Get-Content|cat|gc|type› ‹psFile›‹|| -Tail 20| -Raw| -TotalCount 5| -First 5›
    Test-Path ‹psFile› · Select-String ‹-Pattern "total" -Path ‹psFile›|total ‹psFile›› · ‹Get-Location|pwd|Get-Date|Get-Process node|Get-Command npm|Start-Sleep -Seconds 2› · ‹Write-Host|Write-Output|echo› ‹"done"|'a b'|$env:PATH|$LASTEXITCODE›
    git ‹status|status --short|diff|log --oneline -5|branch --show-current|add -A|commit -m "Fix the total"|push origin main|stash› · ‹npm|NPM|npm.cmd› ‹test|run build|install|test -- cart› · dotnet ‹build|test --no-build|--version›
    python ‹script.py|-m pytest -q|-c "print(1)"› · node ‹psFile› · npx tsc --noEmit · ‹.\build.ps1|./deploy.sh staging|& "./deploy.sh"› · docker ‹ps|compose up -d› · Invoke-Pester‹| -Path tests›
    ‹Remove-Item|rm|del› ‹psFile›‹| -Force| -Recurse -Force› · ‹New-Item -ItemType Directory -Force -Path|mkdir|New-Item› ‹build|docs/new› · ‹Copy-Item|cp|Move-Item› ‹psFile› docs/copy · Set-Content -Path ‹psFile› -Value "a"`,
  psFilter: lines`Select-Object -‹First|Last› 20 · Select-String "error" · Measure-Object‹| -Line› · Sort-Object Name · Format-Table · Out-String · Out-Null · Where-Object { $_.Name -like "*.js" } · ForEach-Object { $_.Name } · Out-File docs/out.txt · ConvertFrom-Json`,
  powershell: lines`
    ‹psOne› · ‹psOne› · ‹psOne› · ‹psOne› · ‹psOne› ¦ ‹psFilter› · ‹psOne› 2>&1 ¦ ‹psFilter› · ‹psOne›; ‹psOne› · ‹psOne›‹ && |↵›‹psOne› · ‹psOne› ‹2>$null|2>&1|> out.txt|# note›
    ‹cd web|Set-Location src|cd /home/dev/shop|$env:CI = "1"|$a = 1›; ‹psOne› · ‹if (Test-Path src) { ‹psOne› }|(‹psOne›).Count|try { ‹psOne› } catch { }›`,
  psRule: lines`PowerShell(‹npm|npm test|npm run|git|git add|git commit|dotnet|python|node|npx|Remove-Item|rm|New-Item|Copy-Item|Set-Content|Get-Content|gci|Get-Process|Get-Command|Invoke-Pester|cd|.\build.ps1|docker›‹ *|:*›) · PowerShell(‹npm test|dotnet build|git add -A|* --version|git * main›)`,
};

export function powerShellSet({ random, some }) {
  const permissions = {
    allow: [...some('‹psRule›', 40), ...some('‹bashPathRule›', 3)],
    ask: some('PowerShell(‹git push|npm install|Move-Item› *)', 1),
    deny: [...some('PowerShell(‹Remove-Item|del|git push|docker|cp› *)', 2), ...some('‹bashPathRefusal›', 1)],
  };
  return { permissions, ...(random() < 0.2 && { mode: 'acceptEdits' }) };
}
