# Answers the requests of ./pwsh, one at a time, through two named pipes.
$folder = $env:WARM
$scripts = @{}
while ($true) {
  $encoded, $given = [IO.File]::ReadAllText("$folder/in").Trim().Split(' ')
  $scripts[$encoded] ??= [scriptblock]::Create([Text.Encoding]::Unicode.GetString([Convert]::FromBase64String($encoded)))
  [Console]::SetIn([IO.StringReader]::new("$given"))
  $answer = & $scripts[$encoded]
  $pipe = [IO.FileStream]::new("$folder/out", 'Open', 'Write', 'ReadWrite')
  $pipe.Write([Text.Encoding]::UTF8.GetBytes("$answer`n"))
  $pipe.Dispose()
}
